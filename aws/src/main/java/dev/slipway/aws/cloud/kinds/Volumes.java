package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Difference;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import dev.slipway.aws.cloud.resource.Unshown;
import dev.slipway.aws.spec.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.services.ec2.model.CreateVolumeResponse;
import software.amazon.awssdk.services.ec2.model.ResourceType;
import software.amazon.awssdk.services.ec2.model.Volume;
import software.amazon.awssdk.services.ec2.model.VolumeState;

/** The volumes of etcd's members. */
public final class Volumes extends Ec2Kind<Volumes.State> {
  public static final Volumes KIND = new Volumes();

  /**
   * One volume.
   *
   * @param companion the member's network interface. It sets the token apart from that of an
   *     earlier cluster of this name
   */
  public record State(
      String zone,
      int gigabytes,
      String type,
      int iops,
      int throughput,
      boolean encrypted,
      String key,
      @Unshown String companion) {}

  private Volumes() {
    super("etcd volume", Set.of("zone", "encrypted", "key"), Trait.PRECIOUS, Trait.LINGERS);
  }

  @Override
  public List<Found<State>> find(Survey survey) {
    return survey
        .aws()
        .ec2()
        .describeVolumesPaginator(it -> it.filters(owned(survey.names())))
        .volumes()
        .stream()
        .filter(it -> !isOver(it) && tags(it.tags()).containsKey(Names.MEMBER_TAG))
        .map(this::found)
        .toList();
  }

  private static boolean isOver(Volume volume) {
    return volume.state() == VolumeState.DELETING || volume.state() == VolumeState.DELETED;
  }

  private Found<State> found(Volume volume) {
    Map<String, String> tags = tags(volume.tags());

    State state =
        new State(
            volume.availabilityZone(),
            volume.size(),
            volume.volumeTypeAsString(),
            Unset.number(volume.iops()),
            Unset.number(volume.throughput()),
            Unset.flag(volume.encrypted()),
            Unset.text(volume.kmsKeyId()),
            "");
    return Found.tagged(this, volume.volumeId(), state, tags)
        .with(Found.PENDING, volume.state() == VolumeState.CREATING ? "it is being created" : "")
        .inUse(!volume.attachments().isEmpty());
  }

  /** An account may encrypt all volumes, and AWS says a key by its ARN however it was named. */
  @Override
  public State lenient(State wanted, State found) {
    boolean sameKey = wanted.key().contains("alias/") || found.key().endsWith(wanted.key());
    return new State(
        wanted.zone(),
        wanted.gigabytes(),
        wanted.type(),
        wanted.iops() == 0 ? found.iops() : wanted.iops(),
        wanted.throughput() == 0 ? found.throughput() : wanted.throughput(),
        wanted.encrypted() || found.encrypted(),
        sameKey ? found.key() : wanted.key(),
        wanted.companion());
  }

  @Override
  public boolean refuses(Difference difference) {
    return super.refuses(difference)
        || (difference.field().equals("gigabytes")
            && Integer.parseInt(Unset.text(difference.after()))
                < Integer.parseInt(Unset.text(difference.before())));
  }

  @Override
  public String create(Account account, Order<State> order) {
    State state = order.state();
    CreateVolumeResponse made =
        account
            .aws()
            .ec2()
            .createVolume(
                it ->
                    it.availabilityZone(state.zone())
                        .size(state.gigabytes())
                        .volumeType(state.type())
                        .iops(Unset.orNull(state.iops()))
                        .throughput(Unset.orNull(state.throughput()))
                        .encrypted(state.encrypted())
                        .kmsKeyId(Unset.orNull(state.key()))
                        .clientToken(order.token())
                        .tagSpecifications(tagged(ResourceType.VOLUME, order)));
    if (made.state() == VolumeState.DELETING || made.state() == VolumeState.DELETED) {
      throw tokenSpent();
    }
    return made.volumeId();
  }

  /**
   * AWS takes an order with a key that cannot be used, and then drops the volume without a word.
   */
  @Override
  public Optional<String> failure(Account account, String id) {
    return Account.ifThere(() -> account.aws().ec2().describeVolumes(it -> it.volumeIds(id)))
        .filter(
            answer ->
                answer.volumes().stream()
                    .anyMatch(it -> isOver(it) || it.state() == VolumeState.ERROR))
        .map(_ -> "It was dropped, as happens when its KMS key is unusable");
  }

  @Override
  public void update(Account account, Found<State> found, State wanted) {
    boolean gp3 = wanted.type().equals("gp3");
    account
        .aws()
        .ec2()
        .modifyVolume(
            it ->
                it.volumeId(found.id())
                    .size(wanted.gigabytes())
                    .volumeType(wanted.type())
                    .iops(
                        gp3 || wanted.type().startsWith("io") ? Unset.orNull(wanted.iops()) : null)
                    .throughput(gp3 ? Unset.orNull(wanted.throughput()) : null));
  }

  @Override
  public void delete(Account account, Found<State> found) {
    account.aws().ec2().deleteVolume(it -> it.volumeId(found.id()));
  }

  @Override
  public List<String> blockers(Survey survey, Found<State> found) {
    return survey.aws().ec2().describeVolumes(it -> it.volumeIds(found.id())).volumes().stream()
        .flatMap(it -> it.attachments().stream())
        .flatMap(it -> Blockers.running(survey, it.instanceId()).stream())
        .toList();
  }
}
