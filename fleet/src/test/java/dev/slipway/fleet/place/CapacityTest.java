package dev.slipway.fleet.place;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.kube.object.Quantity;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapacityTest {
  private static final String TOTALS =
      """
      'allocatable': {'pods': '110', 'cpu': '8', 'memory': '16Gi', 'example.com/gpu': '2'},
      'allocated': {'pods': '8', 'cpu': '1500m', 'memory': '20Gi'},
      'allocating': {'pods': '2', 'cpu': '1'}
      """;

  @ParameterizedTest
  @CsvSource({"cpu,0,100", "cpu,1m,100", "cpu,500m,11", "cpu,2,2", "memory,1Mi,0", "hugepages,1,0"})
  void theScarcestResourceDecides(String resource, String request, long free) {
    Site site = Site.named("a", 0).status("resourceSummary", "{" + TOTALS + "}");

    assertThat(free(site, Map.of(resource, request))).isEqualTo(free);
  }

  @Test
  void aClusterWithNoSummaryOrNoNodesHasNoRoom() {
    assertThat(free(Site.named("a", 9).status("resourceSummary", "null"), Map.of())).isZero();
    assertThat(free(Site.named("a", 9).status("nodeSummary", "{}"), Map.of())).isZero();
  }

  @Test
  void gradesOfNodesReplaceTheTotalsThatTheyCover() {
    Site site =
        Site.named("a", 0)
            .spec(
                "resourceModels",
                """
                [{'grade': 0, 'ranges': [{'name': 'cpu', 'min': '0', 'max': '1'}]},
                 {'grade': 1, 'ranges': [{'name': 'cpu', 'min': '1', 'max': '2'}]},
                 {'grade': 2, 'ranges': [{'name': 'cpu', 'min': '2', 'max': '4'}]}]
                """)
            .status("resourceSummary", "{" + TOTALS + "}");
    assertThat(free(site, Map.of("cpu", "2"))).as("with no grades reported").isEqualTo(2);

    site.status(
        "resourceSummary",
        "{%s, 'allocatableModelings': [{'grade': 0, 'count': 9}, {'grade': 1, 'count': 3}, {'grade': 2, 'count': 1}]}"
            .formatted(TOTALS));
    assertThat(free(site, Map.of("cpu", "2"))).isEqualTo(1);
    assertThat(free(site, Map.of("cpu", "1"))).isEqualTo(5);
    assertThat(free(site, Map.of("cpu", "1m"))).isEqualTo(100);
    assertThat(free(site, Map.of("cpu", "1", "example.com/gpu", "1"))).isEqualTo(2);
  }

  private static long free(Site site, Map<String, String> requests) {
    return Capacity.free(site.cluster(), Quantity.amounts(requests));
  }
}
