package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Fields;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Kind;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import java.util.List;
import java.util.Map;
import java.util.Set;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.iam.model.GetOpenIdConnectProviderResponse;
import software.amazon.awssdk.services.iam.model.OpenIDConnectProviderListEntry;
import software.amazon.awssdk.services.iam.model.Tag;

/**
 * Has IAM trust the cluster's service account tokens. It is named by their issuer, less the scheme.
 */
public final class Providers extends Kind<Providers.State> {
  public static final Providers KIND = new Providers();

  public record State(List<String> audiences) {}

  private Providers() {
    super("OIDC provider", Set.of(), Trait.GLOBAL, Trait.SERVES_INSTANCES);
  }

  /** Our issuers are all buckets, and an account may have hundreds of others. */
  @Override
  public List<Found<State>> find(Survey survey) {
    IamClient iam = survey.aws().iam();
    return Survey.each(
        iam.listOpenIDConnectProviders().openIDConnectProviderList().stream()
            .map(OpenIDConnectProviderListEntry::arn)
            .filter(arn -> arn.contains("s3."))
            .toList(),
        arn -> {
          GetOpenIdConnectProviderResponse provider =
              iam.getOpenIDConnectProvider(it -> it.openIDConnectProviderArn(arn));
          List<Tag> tags =
              iam
                  .listOpenIDConnectProviderTagsPaginator(it -> it.openIDConnectProviderArn(arn))
                  .tags()
                  .stream()
                  .toList();
          return Found.named(
              this,
              arn.substring(arn.indexOf('/') + 1),
              arn,
              new State(provider.clientIDList()),
              Roles.tags(tags));
        });
  }

  @Override
  public String create(Account account, Order<State> order) {
    return account
        .aws()
        .iam()
        .createOpenIDConnectProvider(
            it ->
                it.url("https://" + order.name())
                    .clientIDList(order.state().audiences())
                    .tags(Roles.listed(order.tags())))
        .openIDConnectProviderArn();
  }

  @Override
  public boolean destroys(Found<State> found, State wanted) {
    return !wanted.audiences().containsAll(found.state().audiences());
  }

  @Override
  public void update(Account account, Found<State> found, State wanted) {
    IamClient iam = account.aws().iam();
    List<String> before = found.state().audiences();
    for (String audience : Fields.without(wanted.audiences(), before)) {
      iam.addClientIDToOpenIDConnectProvider(
          it -> it.openIDConnectProviderArn(found.id()).clientID(audience));
    }
    for (String audience : Fields.without(before, wanted.audiences())) {
      iam.removeClientIDFromOpenIDConnectProvider(
          it -> it.openIDConnectProviderArn(found.id()).clientID(audience));
    }
  }

  @Override
  public void delete(Account account, Found<State> found) {
    account.aws().iam().deleteOpenIDConnectProvider(it -> it.openIDConnectProviderArn(found.id()));
  }

  @Override
  public void tag(Account account, Found<State> found, Map<String, String> tags) {
    account
        .aws()
        .iam()
        .tagOpenIDConnectProvider(
            it -> it.openIDConnectProviderArn(found.id()).tags(Roles.listed(tags)));
  }

  @Override
  public void untag(Account account, Found<State> found, Set<String> keys) {
    account
        .aws()
        .iam()
        .untagOpenIDConnectProvider(it -> it.openIDConnectProviderArn(found.id()).tagKeys(keys));
  }
}
