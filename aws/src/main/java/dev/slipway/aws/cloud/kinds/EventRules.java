package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.client.Errors;
import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Kind;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import dev.slipway.aws.spec.Names;
import dev.slipway.core.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import software.amazon.awssdk.services.eventbridge.EventBridgeClient;
import software.amazon.awssdk.services.eventbridge.model.DescribeRuleResponse;
import software.amazon.awssdk.services.eventbridge.model.PutTargetsResultEntry;
import software.amazon.awssdk.services.eventbridge.model.RuleState;
import software.amazon.awssdk.services.eventbridge.model.Tag;
import software.amazon.awssdk.services.eventbridge.model.Target;
import tools.jackson.databind.node.ObjectNode;

/** The rules that send news of instances' ends to the queue. */
public final class EventRules extends Kind<EventRules.State> {
  public static final EventRules KIND = new EventRules();

  private static final String TARGET = "queue";

  /** What there is a rule for, as in its name. */
  public enum Event {
    ASG_LIFECYCLE("ASGLifecycle", "aws.autoscaling", "EC2 Instance-terminate Lifecycle Action"),
    SPOT("SpotInterruption", "aws.ec2", "EC2 Spot Instance Interruption Warning"),
    STATE("InstanceStateChange", "aws.ec2", "EC2 Instance State-change Notification"),
    SCHEDULED("InstanceScheduledChange", "aws.health", "AWS Health Event");

    private final String word;
    private final String source;
    private final String type;

    Event(String word, String source, String type) {
      this.word = word;
      this.source = source;
      this.type = type;
    }

    public String rule(Names names) {
      return names.eventRule(word);
    }

    public String pattern() {
      ObjectNode pattern =
          Json.objectOf(Map.of("source", List.of(source), "detail-type", List.of(type)));
      if (this == SCHEDULED) {
        pattern.set(
            "detail",
            Json.tree(
                Map.of(
                    "service", List.of("EC2"), "eventTypeCategory", List.of("scheduledChange"))));
      }
      return Json.canonical(pattern);
    }
  }

  /** The queue is its ARN. */
  public record State(String pattern, boolean enabled, String queue) {}

  private EventRules() {
    super("event rule", Set.of());
  }

  @Override
  public List<Found<State>> find(Survey survey) {
    EventBridgeClient events = survey.aws().events();
    return Survey.each(
        Stream.of(Event.values())
            .map(it -> it.rule(survey.names()))
            .filter(name -> survey.asksFor(key(name)))
            .toList(),
        name -> {
          DescribeRuleResponse rule = events.describeRule(it -> it.name(name));
          State state =
              new State(
                  rule.eventPattern() == null
                      ? ""
                      : Json.canonical(Json.parse(rule.eventPattern())),
                  rule.state() == RuleState.ENABLED,
                  targets(events, name).stream()
                      .filter(it -> it.id().equals(TARGET))
                      .map(Target::arn)
                      .findFirst()
                      .orElse(""));
          List<Tag> tags = events.listTagsForResource(it -> it.resourceARN(rule.arn())).tags();
          return Found.named(this, name, rule.arn(), state, Tags.read(tags, Tag::key, Tag::value));
        });
  }

  /** A rule has at most five, which is less than a page. */
  private static List<Target> targets(EventBridgeClient events, String rule) {
    return events.listTargetsByRule(it -> it.rule(rule)).targets();
  }

  @Override
  public String create(Account account, Order<State> order) {
    return account
        .aws()
        .events()
        .putRule(
            it ->
                it.name(order.name())
                    .eventPattern(order.state().pattern())
                    .state(RuleState.ENABLED)
                    .tags(listed(order.tags())))
        .ruleArn();
  }

  @Override
  public void update(Account account, Found<State> found, State wanted) {
    EventBridgeClient events = account.aws().events();
    if (!found.state().enabled() || !found.state().pattern().equals(wanted.pattern())) {
      events.putRule(
          it -> it.name(found.name()).eventPattern(wanted.pattern()).state(RuleState.ENABLED));
    }
    Target target = Target.builder().id(TARGET).arn(wanted.queue()).build();
    for (PutTargetsResultEntry failed :
        events.putTargets(it -> it.rule(found.name()).targets(target)).failedEntries()) {
      throw Errors.answer(failed.errorCode(), failed.errorMessage());
    }
  }

  @Override
  public void delete(Account account, Found<State> found) {
    EventBridgeClient events = account.aws().events();
    List<String> ids = targets(events, found.name()).stream().map(Target::id).toList();
    if (!ids.isEmpty()) {
      events.removeTargets(it -> it.rule(found.name()).ids(ids));
    }
    events.deleteRule(it -> it.name(found.name()));
  }

  @Override
  public void tag(Account account, Found<State> found, Map<String, String> tags) {
    account.aws().events().tagResource(it -> it.resourceARN(found.id()).tags(listed(tags)));
  }

  @Override
  public void untag(Account account, Found<State> found, Set<String> keys) {
    account.aws().events().untagResource(it -> it.resourceARN(found.id()).tagKeys(keys));
  }

  private static List<Tag> listed(Map<String, String> tags) {
    return Tags.write(tags, (key, value) -> Tag.builder().key(key).value(value).build());
  }
}
