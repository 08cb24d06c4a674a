package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Difference;
import dev.slipway.aws.cloud.resource.Fields;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Kind;
import dev.slipway.aws.cloud.resource.Mark;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import dev.slipway.aws.cloud.resource.Unshown;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.iam.model.AttachedPolicy;
import software.amazon.awssdk.services.iam.model.Role;
import software.amazon.awssdk.services.iam.model.Tag;

/** IAM roles with their policies. */
public final class Roles extends Kind<Roles.State> {
  public static final Roles KIND = new Roles();

  /** The output that is its ARN. */
  public static final String ARN = "arn";

  /** Our inline policy, with what the cluster needs. */
  private static final String OWN = "slipway";

  /** The inline policy with the file's statements. */
  private static final String ADDITIONAL = "additional";

  private static final Pattern CUT_NAME = Pattern.compile(".{57}-[0-9a-v]{6}");

  /**
   * One role. Trust and the two policies are statements; the next two lists are names and ARNs.
   *
   * @param marked the attached policies that are ours, as found
   */
  public record State(
      List<String> trust,
      String boundary,
      List<String> policy,
      List<String> additionalPolicy,
      List<String> otherInlinePolicies,
      List<String> attachedPolicies,
      @Unshown List<String> marked) {}

  private Roles() {
    super("IAM role", Set.of(), Trait.GLOBAL, Trait.SERVES_INSTANCES, Trait.ADDED_TO);
  }

  /** IAM lists no tags, so the name picks those worth asking about. */
  @Override
  public List<Found<State>> find(Survey survey) {
    List<String> names =
        survey.aws().iam().listRolesPaginator(it -> it.maxItems(1000)).roles().stream()
            .map(Role::roleName)
            .filter(
                name ->
                    name.endsWith("." + survey.names().cluster())
                        || CUT_NAME.matcher(name).matches())
            .filter(name -> survey.asksFor(key(name)))
            .toList();
    return Survey.each(names, name -> found(survey, name));
  }

  private Found<State> found(Survey survey, String name) {
    IamClient iam = survey.aws().iam();
    Role role = iam.getRole(it -> it.roleName(name)).role();
    Map<String, String> tags = tags(role.tags());
    boolean ours = survey.mark().isOn(tags);
    List<String> inline = ours ? inline(iam, name) : List.of();
    List<String> attached = ours ? attached(iam, name) : List.of();
    Function<String, List<String>> statements =
        policy ->
            inline.contains(policy)
                ? Policies.decoded(
                    iam.getRolePolicy(it -> it.roleName(name).policyName(policy)).policyDocument())
                : List.of();
    State state =
        new State(
            Policies.decoded(role.assumeRolePolicyDocument()),
            role.permissionsBoundary() == null
                ? ""
                : Unset.text(role.permissionsBoundary().permissionsBoundaryArn()),
            statements.apply(OWN),
            statements.apply(ADDITIONAL),
            Fields.without(inline, List.of(OWN, ADDITIONAL)),
            attached,
            Mark.partsAmong(attached, tags));
    return Found.named(this, name, name, state, tags).with(ARN, role.arn());
  }

  private static List<String> inline(IamClient iam, String name) {
    return iam.listRolePoliciesPaginator(it -> it.roleName(name)).policyNames().stream().toList();
  }

  private static List<String> attached(IamClient iam, String name) {
    return iam
        .listAttachedRolePoliciesPaginator(it -> it.roleName(name))
        .attachedPolicies()
        .stream()
        .map(AttachedPolicy::policyArn)
        .toList();
  }

  @Override
  public State lenient(State wanted, State found) {
    List<String> others = Fields.without(found.attachedPolicies(), found.marked());
    return new State(
        wanted.trust(),
        wanted.boundary(),
        wanted.policy(),
        wanted.additionalPolicy(),
        found.otherInlinePolicies(),
        Stream.concat(wanted.attachedPolicies().stream(), others.stream()).distinct().toList(),
        wanted.marked());
  }

  @Override
  public Optional<Difference> told(Difference difference) {
    return Optional.of(Policies.told(difference));
  }

  @Override
  public String create(Account account, Order<State> order) {
    account
        .aws()
        .iam()
        .createRole(
            it ->
                it.roleName(order.name())
                    .assumeRolePolicyDocument(Policies.document(order.state().trust()))
                    .permissionsBoundary(Unset.orNull(order.state().boundary()))
                    .tags(listed(order.tags())));
    return order.name();
  }

  @Override
  public boolean destroys(Found<State> found, State wanted) {
    State before = found.state();
    return !wanted.attachedPolicies().containsAll(before.attachedPolicies())
        || !wanted.additionalPolicy().containsAll(before.additionalPolicy())
        || !wanted.policy().containsAll(before.policy());
  }

  @Override
  public void update(Account account, Found<State> found, State wanted) {
    IamClient iam = account.aws().iam();
    String name = found.name();
    State before = found.state();
    if (differ(before.trust(), wanted.trust())) {
      iam.updateAssumeRolePolicy(
          it -> it.roleName(name).policyDocument(Policies.document(wanted.trust())));
    }
    if (!before.boundary().equals(wanted.boundary())) {
      bound(iam, name, wanted.boundary());
    }
    if (differ(before.policy(), wanted.policy())) {
      put(iam, name, OWN, wanted.policy());
    }
    if (differ(before.additionalPolicy(), wanted.additionalPolicy())) {
      put(iam, name, ADDITIONAL, wanted.additionalPolicy());
    }
    Fields.without(wanted.attachedPolicies(), before.attachedPolicies())
        .forEach(arn -> iam.attachRolePolicy(it -> it.roleName(name).policyArn(arn)));
    strip(
        iam, name, List.of(), Fields.without(before.attachedPolicies(), wanted.attachedPolicies()));
  }

  private static boolean differ(List<String> before, List<String> after) {
    return !Set.copyOf(before).equals(Set.copyOf(after));
  }

  private static void bound(IamClient iam, String role, String boundary) {
    if (boundary.isEmpty()) {
      Account.unlessGone(() -> iam.deleteRolePermissionsBoundary(it -> it.roleName(role)));
    } else {
      iam.putRolePermissionsBoundary(it -> it.roleName(role).permissionsBoundary(boundary));
    }
  }

  private static void put(IamClient iam, String role, String policy, List<String> statements) {
    if (statements.isEmpty()) {
      strip(iam, role, List.of(policy), List.of());
    } else {
      iam.putRolePolicy(
          it -> it.roleName(role).policyName(policy).policyDocument(Policies.document(statements)));
    }
  }

  private static void strip(IamClient iam, String role, List<String> inline, List<String> arns) {
    inline.forEach(
        policy ->
            Account.unlessGone(
                () -> iam.deleteRolePolicy(it -> it.roleName(role).policyName(policy))));
    arns.forEach(
        arn ->
            Account.unlessGone(() -> iam.detachRolePolicy(it -> it.roleName(role).policyArn(arn))));
  }

  @Override
  public void delete(Account account, Found<State> found) {
    IamClient iam = account.aws().iam();
    strip(iam, found.name(), inline(iam, found.name()), attached(iam, found.name()));
    iam.deleteRole(it -> it.roleName(found.name()));
  }

  @Override
  public List<String> blockers(Survey survey, Found<State> found) {
    return survey
        .aws()
        .iam()
        .listInstanceProfilesForRolePaginator(it -> it.roleName(found.name()))
        .instanceProfiles()
        .stream()
        .filter(it -> !it.instanceProfileName().equals(found.name()))
        .map(it -> "the instance profile " + it.instanceProfileName())
        .toList();
  }

  @Override
  public void tag(Account account, Found<State> found, Map<String, String> tags) {
    account.aws().iam().tagRole(it -> it.roleName(found.name()).tags(listed(tags)));
  }

  @Override
  public void untag(Account account, Found<State> found, Set<String> keys) {
    account.aws().iam().untagRole(it -> it.roleName(found.name()).tagKeys(keys));
  }

  static Map<String, String> tags(List<Tag> tags) {
    return Tags.read(tags, Tag::key, Tag::value);
  }

  static List<Tag> listed(Map<String, String> tags) {
    return Tags.write(tags, (key, value) -> Tag.builder().key(key).value(value).build());
  }
}
