package dev.slipway.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.testing.FaultCase;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A cluster can hold anything, and a dump can lack anything. */
class MutilatedEvidenceTest {
  private static final List<Evidence> RECORDED =
      FaultCase.families().stream().map(Recordings::of).toList();

  @Property(tries = 12, seed = "4", shrinking = ShrinkingMode.OFF)
  void noRuleFailsOnWhatIsMissing(@ForAll long seed) {
    Random random = new Random(seed);
    for (Evidence whole : RECORDED) {
      List<Evidence.Listing> listings =
          whole.listings().stream()
              .filter(_ -> random.nextInt(12) > 0)
              .map(
                  it ->
                      new Evidence.Listing(
                          it.kind(),
                          it.namespace(),
                          random.nextInt(6) > 0,
                          it.items().stream()
                              .map(item -> thinned(item.deepCopy(), random).asObject())
                              .toList()))
              .toList();
      Evidence evidence =
          Evidence.at(Instant.parse(whole.taken())).withListings(listings).withLogs(whole.logs());

      assertThat(Doctor.general().diagnose(evidence).findings())
          .filteredOn(finding -> finding.code().equals("rule-failed"))
          .extracting(Finding::subject)
          .isEmpty();
    }
  }

  private static JsonNode thinned(JsonNode node, Random random) {
    if (node instanceof ObjectNode object) {
      object.remove(object.propertyNames().stream().filter(_ -> random.nextInt(25) == 0).toList());
    }
    node.forEach(child -> thinned(child, random));
    return node;
  }
}
