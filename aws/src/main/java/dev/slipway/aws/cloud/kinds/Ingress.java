package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Difference;
import dev.slipway.aws.cloud.resource.Fields;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Kind;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.cloud.resource.Trait;
import dev.slipway.aws.cloud.resource.Unshown;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import software.amazon.awssdk.services.ec2.model.IpPermission;
import software.amazon.awssdk.services.ec2.model.SecurityGroup;

/** All ways into one of our security groups, but for those that Services' controllers keep. */
public final class Ingress extends Kind<Ingress.State> {
  public static final Ingress KIND = new Ingress();

  /** The description of each rule that we make. */
  private static final String MARK = "slipway.dev";

  private static final Pattern OF_CONTROLLERS =
      Pattern.compile("(kubernetes\\.io/rule/|elbv2\\.k8s\\.aws/).*");

  /**
   * One group's rules.
   *
   * @param marked those that are ours, as found
   */
  public record State(String group, List<Rule> rules, @Unshown List<Rule> marked) {}

  private Ingress() {
    super("inbound rule set", Set.of("group"), Trait.PART, Trait.SERVES_INSTANCES, Trait.ADDED_TO);
  }

  @Override
  public List<Found<State>> find(Survey survey) {
    List<String> theirs =
        survey.all(SecurityGroups.OF_CONTROLLERS).stream().map(Found::id).toList();
    return survey.ours(SecurityGroups.KIND).stream()
        .map(
            group -> {
              Map<Rule, String> rules = Rule.of(group.state().permissions());
              rules
                  .entrySet()
                  .removeIf(
                      it ->
                          theirs.contains(it.getKey().source())
                              || OF_CONTROLLERS.matcher(it.getValue()).matches());
              State state =
                  new State(
                      group.id(),
                      List.copyOf(rules.keySet()),
                      rules.keySet().stream().filter(it -> MARK.equals(rules.get(it))).toList());
              return Found.named(this, group.name(), group.id(), state, group.tags());
            })
        .toList();
  }

  @Override
  public State lenient(State wanted, State found) {
    List<Rule> others = Fields.without(found.rules(), found.marked());
    return new State(
        wanted.group(),
        Stream.concat(wanted.rules().stream(), others.stream()).distinct().toList(),
        wanted.marked());
  }

  /** The group is in its name already. */
  @Override
  public Optional<Difference> told(Difference difference) {
    return Optional.of(difference)
        .filter(it -> !it.field().equals("group"))
        .map(it -> it.told("allow", rule -> rule));
  }

  /** A new group has its ingress already, which is empty. */
  @Override
  public String create(Account account, Order<State> order) {
    return order.state().group();
  }

  @Override
  public boolean destroys(Found<State> found, State wanted) {
    return !wanted.rules().containsAll(found.state().rules());
  }

  @Override
  public void update(Account account, Found<State> found, State wanted) {
    List<Rule> before = found.state().rules();
    change(
        marked(Fields.without(wanted.rules(), before)),
        "InvalidPermission.Duplicate",
        rules ->
            account
                .aws()
                .ec2()
                .authorizeSecurityGroupIngress(it -> it.groupId(found.id()).ipPermissions(rules)));
    revoke(account, found.id(), marked(Fields.without(before, wanted.rules())));
  }

  private static List<IpPermission> marked(List<Rule> rules) {
    return rules.stream().map(rule -> rule.permission(MARK)).toList();
  }

  /** The controllers' rules go too, or they would hold on to the groups that they name. */
  @Override
  public void delete(Account account, Found<State> found) {
    for (SecurityGroup group :
        account
            .aws()
            .ec2()
            .describeSecurityGroups(it -> it.groupIds(found.id()))
            .securityGroups()) {
      revoke(
          account,
          found.id(),
          Rule.of(group.ipPermissions()).entrySet().stream()
              .map(it -> it.getKey().permission(Unset.orNull(it.getValue())))
              .toList());
    }
  }

  private static void revoke(Account account, String group, List<IpPermission> rules) {
    change(
        rules,
        "InvalidPermission.NotFound",
        some ->
            account
                .aws()
                .ec2()
                .revokeSecurityGroupIngress(it -> it.groupId(group).ipPermissions(some)));
  }

  /** One call for all. AWS refuses it whole if one is done already, and then each gets its own. */
  private static void change(
      List<IpPermission> permissions, String done, Consumer<List<IpPermission>> call) {
    if (!permissions.isEmpty() && !Account.unlessDone(done, () -> call.accept(permissions))) {
      permissions.forEach(one -> Account.unlessDone(done, () -> call.accept(List.of(one))));
    }
  }
}
