package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Kind;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import dev.slipway.aws.cloud.resource.Unshown;
import dev.slipway.core.text.Fnv;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.route53.model.Change;
import software.amazon.awssdk.services.route53.model.ChangeAction;
import software.amazon.awssdk.services.route53.model.RRType;
import software.amazon.awssdk.services.route53.model.ResourceRecord;
import software.amazon.awssdk.services.route53.model.ResourceRecordSet;

/**
 * Alias records that point at our balancers. A record has no tags, so its balancer has one that
 * says where it is, from before it is made until after it is gone.
 */
public final class Records extends Kind<Records.State> {
  public static final Records KIND = new Records();

  private static final String TAG = "slipway.dev/record/";

  /** The balancer is its ARN, and the last two are its outputs. */
  public record State(String target, @Unshown String balancer, @Unshown String targetZone) {}

  private Records() {
    super("DNS record", Set.of(), Trait.PART);
  }

  /** What a record is known by. */
  public static String name(String host, String zoneId) {
    return host + " in " + zoneId;
  }

  /** One whose tag is there and which is gone, or has been pointed elsewhere, has no target. */
  @Override
  public List<Found<State>> find(Survey survey) {
    List<Found<State>> found = new ArrayList<>();
    for (Found<Balancers.State> balancer : survey.ours(Balancers.KIND)) {
      balancer
          .tags()
          .forEach(
              (tag, name) -> {
                if (tag.startsWith(TAG)) {
                  String target = read(survey.aws(), name).map(Records::target).orElse("");
                  State state = new State(target, balancer.id(), balancer.output(Balancers.ZONE));
                  found.add(
                      Found.named(this, name, name, state, balancer.tags())
                          .with(Balancers.HOST, balancer.output(Balancers.HOST)));
                }
              });
    }
    return found;
  }

  /** The address record of that name, or the CNAME that would be in its way. */
  public static Optional<ResourceRecordSet> read(Aws aws, String name) {
    return Account.ifThere(
            () ->
                aws.route53()
                    .listResourceRecordSets(
                        it ->
                            it.hostedZoneId(zone(name)).startRecordName(host(name)).maxItems("20")))
        .stream()
        .flatMap(answer -> answer.resourceRecordSets().stream())
        .filter(
            it ->
                bare(it.name()).equals(bare(host(name)))
                    && (it.type() == RRType.A || it.type() == RRType.CNAME))
        .findFirst();
  }

  public static String target(ResourceRecordSet record) {
    return record.aliasTarget() != null
        ? bare(record.aliasTarget().dnsName())
        : record.resourceRecords().stream()
            .map(ResourceRecord::value)
            .collect(Collectors.joining(", "));
  }

  public static String bare(String host) {
    return host.toLowerCase(Locale.ROOT).replaceAll("\\.$", "");
  }

  @Override
  public String create(Account account, Order<State> order) {
    account
        .aws()
        .elb()
        .addTags(
            it ->
                it.resourceArns(order.state().balancer())
                    .tags(ElbKind.listed(Map.of(tag(order.name()), order.name()))));
    return "";
  }

  @Override
  public void update(Account account, Found<State> found, State wanted) {
    change(
        account,
        found.name(),
        ChangeAction.UPSERT,
        ResourceRecordSet.builder()
            .name(host(found.name()))
            .type(RRType.A)
            .aliasTarget(
                it ->
                    it.dnsName(wanted.target())
                        .hostedZoneId(wanted.targetZone())
                        .evaluateTargetHealth(false))
            .build());
  }

  @Override
  public void delete(Account account, Found<State> found) {
    read(account.aws(), found.name())
        .filter(record -> target(record).equals(bare(found.output(Balancers.HOST))))
        .ifPresent(record -> change(account, found.name(), ChangeAction.DELETE, record));
    account
        .aws()
        .elb()
        .removeTags(it -> it.resourceArns(found.state().balancer()).tagKeys(tag(found.name())));
  }

  private static void change(
      Account account, String name, ChangeAction action, ResourceRecordSet record) {
    Change change = Change.builder().action(action).resourceRecordSet(record).build();
    account
        .aws()
        .route53()
        .changeResourceRecordSets(
            it -> it.hostedZoneId(zone(name)).changeBatch(batch -> batch.changes(change)));
  }

  private static String tag(String name) {
    return TAG + Integer.toHexString(Fnv.hash(name));
  }

  private static String host(String name) {
    return name.substring(0, name.indexOf(' '));
  }

  private static String zone(String name) {
    return name.substring(name.lastIndexOf(' ') + 1);
  }
}
