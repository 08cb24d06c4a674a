package dev.slipway.aws.cloud.design;

import dev.slipway.aws.cloud.kinds.EventRules;
import dev.slipway.aws.cloud.kinds.Queues;
import dev.slipway.aws.cloud.resource.Key;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.Names;
import java.util.List;
import java.util.stream.Stream;

/** How the termination handler hears that an instance is about to end. */
final class Notices {
  private static final int RETENTION_SECONDS = 300;

  private final Sheet sheet;

  Notices(Sheet sheet) {
    this.sheet = sheet;
  }

  void draw() {
    AwsCluster cluster = sheet.cluster();
    if (!cluster.addons().terminationQueue()) {
      return;
    }
    Names names = cluster.names();
    String arn = sheet.arn("sqs", names.terminationQueue());
    List<String> rules =
        Stream.of(EventRules.Event.values())
            .map(it -> sheet.arn("events", "rule/" + it.rule(names)))
            .toList();
    String onlyOurRules =
        Statement.allow("sqs", "SendMessage")
            .on(arn)
            .by("Service", "events.amazonaws.com")
            .when("ArnEquals", "aws:SourceArn", rules)
            .text();
    Key queue =
        sheet.add(
            Queues.KIND,
            names.terminationQueue(),
            _ -> new Queues.State(RETENTION_SECONDS, List.of(onlyOurRules)));
    for (EventRules.Event event : EventRules.Event.values()) {
      sheet.add(
          sheet
              .wanted(
                  EventRules.KIND,
                  event.rule(names),
                  _ -> new EventRules.State(event.pattern(), true, arn))
              .after(List.of(queue)));
    }
  }
}
