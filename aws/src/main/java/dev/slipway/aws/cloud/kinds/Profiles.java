package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Kind;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import dev.slipway.aws.spec.GroupRole;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.iam.model.InstanceProfile;
import software.amazon.awssdk.services.iam.model.Role;

/** The instance profile of each role's instances. */
public final class Profiles extends Kind<Profiles.State> {
  public static final Profiles KIND = new Profiles();

  public record State(String role) {}

  private Profiles() {
    super("instance profile", Set.of(), Trait.GLOBAL, Trait.SERVES_INSTANCES);
  }

  @Override
  public List<Found<State>> find(Survey survey) {
    return Survey.each(
        Stream.of(GroupRole.values())
            .map(survey.names()::role)
            .filter(name -> survey.asksFor(key(name)))
            .toList(),
        name -> {
          InstanceProfile profile = described(survey.aws().iam(), name);
          return Found.named(
              this, name, name, new State(roleOf(profile)), Roles.tags(profile.tags()));
        });
  }

  private static InstanceProfile described(IamClient iam, String name) {
    return iam.getInstanceProfile(it -> it.instanceProfileName(name)).instanceProfile();
  }

  private static String roleOf(InstanceProfile profile) {
    return profile.roles().stream().map(Role::roleName).findFirst().orElse("");
  }

  @Override
  public String create(Account account, Order<State> order) {
    account
        .aws()
        .iam()
        .createInstanceProfile(
            it -> it.instanceProfileName(order.name()).tags(Roles.listed(order.tags())));
    return order.name();
  }

  /** A profile holds one role, and AWS answers a second as it does a full quota. */
  @Override
  public void update(Account account, Found<State> found, State wanted) {
    IamClient iam = account.aws().iam();
    empty(iam, found.name(), found.state().role());
    Account.unlessDone(
        "LimitExceeded",
        () ->
            iam.addRoleToInstanceProfile(
                it -> it.instanceProfileName(found.name()).roleName(wanted.role())));
  }

  @Override
  public void delete(Account account, Found<State> found) {
    IamClient iam = account.aws().iam();
    empty(iam, found.name(), roleOf(described(iam, found.name())));
    iam.deleteInstanceProfile(it -> it.instanceProfileName(found.name()));
  }

  private static void empty(IamClient iam, String profile, String role) {
    if (!role.isEmpty()) {
      Account.unlessGone(
          () ->
              iam.removeRoleFromInstanceProfile(
                  it -> it.instanceProfileName(profile).roleName(role)));
    }
  }

  @Override
  public void tag(Account account, Found<State> found, Map<String, String> tags) {
    account
        .aws()
        .iam()
        .tagInstanceProfile(it -> it.instanceProfileName(found.name()).tags(Roles.listed(tags)));
  }

  @Override
  public void untag(Account account, Found<State> found, Set<String> keys) {
    account
        .aws()
        .iam()
        .untagInstanceProfile(it -> it.instanceProfileName(found.name()).tagKeys(keys));
  }
}
