package dev.slipway.components.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.components.engine.Outcome;
import dev.slipway.components.engine.Outcome.Standing;
import dev.slipway.components.engine.Outcome.State;
import dev.slipway.components.stack.Component;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Yaml;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class StatementTest {
  private static final Instant THEN = Instant.parse("2030-01-02T03:04:05Z");
  private static final Instant LATER = THEN.plusSeconds(3600);
  private static final List<Component> WANTED =
      List.of(new Component("log-store", List.of(), List.of(), List.of("es"), null));
  private static final Finding CAUSE =
      Finding.error("pod-fits-no-node", "store", "It fits no node.", "Add one.").asJudgement();
  private static final Finding ROLLED_BACK =
      Finding.warning("rolled-back", "store", "Back.", "Mend.");

  private static Outcome outcome(State state, Finding... findings) {
    return new Outcome(Map.of("log-store", new Standing(state, List.of(findings))));
  }

  private static ObjectNode healthy() {
    return Statement.of(WANTED, outcome(State.HEALTHY)).over(Json.object(), 1, THEN);
  }

  @Test
  void timeAloneIsNoNews() {
    assertThat(Statement.of(WANTED, outcome(State.HEALTHY)).over(healthy(), 1, LATER))
        .isEqualTo(healthy());
    assertThat(Json.text(healthy().at("/es/enabledTime"))).isEqualTo("2030-01-02T03:04:05UTC");
  }

  @Test
  void aFailureNamesItsCauseAndTheAnnotationThatOverrulesIt() {
    JsonNode status = Statement.of(WANTED, outcome(State.FAILED, CAUSE)).over(healthy(), 2, LATER);

    assertThat(Json.text(status.at("/es/status"))).isEqualTo("failed");
    assertThat(status.at("/es/enabledTime")).isEqualTo(healthy().at("/es/enabledTime"));
    assertThat(Json.text(status.at("/conditions/1/type"))).isEqualTo("LogStoreReady");
    assertThat(Json.text(status.at("/conditions/1/reason"))).isEqualTo("PodFitsNoNode");
    assertThat(Json.text(status.at("/conditions/0/message")))
        .contains("It fits no node. Add one.", "annotation slipway.dev/accept=pod-fits-no-node");
  }

  @Test
  void aRefusalLeavesWhatIsKnownOfTheComponents() {
    JsonNode status = Statement.refused(List.of(CAUSE)).over(healthy(), 2, LATER);

    assertThat(Json.text(status.at("/conditions/0/status"))).isEqualTo("False");
    assertThat(status.at("/conditions/1")).isEqualTo(healthy().at("/conditions/1"));
    assertThat(status.path("es")).isEqualTo(healthy().path("es"));
  }

  @Test
  void staleMarkersGoAndOddOnesDoNoHarm() {
    JsonNode old = Yaml.parse("{clusterId: abc, redis: {status: enabled}, es: 7, conditions: [3]}");

    assertThat(Statement.of(WANTED, outcome(State.HEALTHY)).over(old, 1, THEN))
        .isEqualTo(healthy().put("clusterId", "abc"));
  }

  @Test
  void aRolledBackChangeWaitsLongerEachTimeAndKeepsItsCause() {
    Holds holds = new Holds();
    Outcome failed = outcome(State.FAILED, CAUSE, ROLLED_BACK);
    assertThat(holds.paused("first", THEN)).isEmpty();
    holds.record(failed, Set.of(), THEN);

    assertThat(holds.paused("first", THEN.plusSeconds(1700))).containsExactly("log-store");
    assertThat(holds.record(outcome(State.HELD_BACK), Set.of(), THEN)).isEqualTo(failed);
    assertThat(holds.paused("first", LATER)).isEmpty();

    holds.record(failed, Set.of("log-store"), LATER);
    assertThat(holds.nextEnd(LATER)).contains(Duration.ofHours(1));
    assertThat(holds.paused("second", LATER)).isEmpty();
  }

  @Test
  void aPreflightErrorHoldsNothing() {
    Holds holds = new Holds();
    holds.record(outcome(State.FAILED, CAUSE), Set.of(), THEN);

    assertThat(holds.paused("", THEN)).isEmpty();
  }
}
