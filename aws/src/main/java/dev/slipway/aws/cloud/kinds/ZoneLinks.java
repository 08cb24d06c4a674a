package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Kind;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Lets the cluster's own VPC see a private hosted zone, by whose id it is named. A tag of the VPC
 * says that the link is ours.
 */
public final class ZoneLinks extends Kind<ZoneLinks.State> {
  public static final ZoneLinks KIND = new ZoneLinks();

  private static final String TAG = "slipway.dev/zone/";

  public record State(String vpc, boolean linked) {}

  private ZoneLinks() {
    super("link to the private zone", Set.of("vpc"), Trait.PART);
  }

  @Override
  public List<Found<State>> find(Survey survey) {
    return survey.ours(Vpcs.KIND).stream()
        .flatMap(
            vpc ->
                vpc.tags().keySet().stream()
                    .filter(tag -> tag.startsWith(TAG))
                    .map(tag -> tag.substring(TAG.length()))
                    .map(
                        zone ->
                            Found.named(
                                this,
                                zone,
                                zone,
                                new State(vpc.id(), vpcsOf(survey.aws(), zone).contains(vpc.id())),
                                vpc.tags())))
        .toList();
  }

  public static List<String> vpcsOf(Aws aws, String zone) {
    return Account.ifThere(() -> aws.route53().getHostedZone(it -> it.id(zone))).stream()
        .flatMap(answer -> answer.vpCs().stream())
        .map(it -> it.vpcId())
        .toList();
  }

  @Override
  public String create(Account account, Order<State> order) {
    account
        .aws()
        .ec2()
        .createTags(
            it ->
                it.resources(order.state().vpc())
                    .tags(Ec2Kind.listed(Map.of(TAG + order.name(), "linked"))));
    return "";
  }

  @Override
  public void update(Account account, Found<State> found, State wanted) {
    account
        .aws()
        .route53()
        .associateVPCWithHostedZone(
            it ->
                it.hostedZoneId(found.name())
                    .vpc(vpc -> vpc.vpcId(wanted.vpc()).vpcRegion(account.aws().region())));
  }

  /** A private zone cannot lose its last VPC, whose deletion then leaves a harmless entry. */
  @Override
  public void delete(Account account, Found<State> found) {
    String id = found.state().vpc();
    if (found.state().linked()) {
      Account.unlessDone(
          "LastVPCAssociation|VPCAssociationNotFound",
          () ->
              account
                  .aws()
                  .route53()
                  .disassociateVPCFromHostedZone(
                      it ->
                          it.hostedZoneId(found.name())
                              .vpc(vpc -> vpc.vpcId(id).vpcRegion(account.aws().region()))));
    }
    account
        .aws()
        .ec2()
        .deleteTags(
            it -> it.resources(id).tags(Ec2Kind.listed(Map.of(TAG + found.name(), "linked"))));
  }
}
