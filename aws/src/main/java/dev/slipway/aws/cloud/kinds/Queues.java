package dev.slipway.aws.cloud.kinds;

import dev.slipway.aws.cloud.resource.Account;
import dev.slipway.aws.cloud.resource.Difference;
import dev.slipway.aws.cloud.resource.Found;
import dev.slipway.aws.cloud.resource.Kind;
import dev.slipway.aws.cloud.resource.Order;
import dev.slipway.aws.cloud.resource.Survey;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** The termination handler's queue. Its id is its URL. */
public final class Queues extends Kind<Queues.State> {
  public static final Queues KIND = new Queues();

  public record State(int retentionSeconds, List<String> policy) {}

  private Queues() {
    super("queue", Set.of());
  }

  @Override
  public List<Found<State>> find(Survey survey) {
    SqsClient sqs = survey.aws().sqs();
    return Survey.each(
        List.of(survey.names().terminationQueue()),
        name -> {
          String url = sqs.getQueueUrl(it -> it.queueName(name)).queueUrl();
          Map<QueueAttributeName, String> attributes =
              sqs.getQueueAttributes(it -> it.queueUrl(url).attributeNames(QueueAttributeName.ALL))
                  .attributes();
          State state =
              new State(
                  Integer.parseInt(
                      attributes.getOrDefault(QueueAttributeName.MESSAGE_RETENTION_PERIOD, "0")),
                  Policies.statements(attributes.getOrDefault(QueueAttributeName.POLICY, "")));
          return Found.named(
              this, name, url, state, sqs.listQueueTags(it -> it.queueUrl(url)).tags());
        });
  }

  @Override
  public Optional<Difference> told(Difference difference) {
    return Optional.of(Policies.told(difference));
  }

  @Override
  public String create(Account account, Order<State> order) {
    account
        .aws()
        .sqs()
        .createQueue(
            it ->
                it.queueName(order.name())
                    .attributes(attributes(order.state()))
                    .tags(order.tags()));
    return "";
  }

  @Override
  public void update(Account account, Found<State> found, State wanted) {
    account
        .aws()
        .sqs()
        .setQueueAttributes(it -> it.queueUrl(found.id()).attributes(attributes(wanted)));
  }

  private static Map<QueueAttributeName, String> attributes(State state) {
    return Map.of(
        QueueAttributeName.MESSAGE_RETENTION_PERIOD, String.valueOf(state.retentionSeconds()),
        QueueAttributeName.POLICY, Policies.document(state.policy()));
  }

  @Override
  public void delete(Account account, Found<State> found) {
    account.aws().sqs().deleteQueue(it -> it.queueUrl(found.id()));
  }

  @Override
  public void tag(Account account, Found<State> found, Map<String, String> tags) {
    account.aws().sqs().tagQueue(it -> it.queueUrl(found.id()).tags(tags));
  }

  @Override
  public void untag(Account account, Found<State> found, Set<String> keys) {
    account.aws().sqs().untagQueue(it -> it.queueUrl(found.id()).tagKeys(keys));
  }
}
