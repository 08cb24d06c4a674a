package dev.slipway.fleet.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RouteTest {
  private static final String SERVED = "/apis/cluster.karmada.io/v1alpha1/clusters";
  private static final String STORED = "/apis/internal.slipway.dev/v1alpha1/members";

  @ParameterizedTest
  @CsvSource({"'',''", "/,''", "/a,/a", "/a/,/a", "/a-1/status,/a-1/status", "/status,/status"})
  void mapsOntoTheStoredKind(String served, String stored) {
    assertThat(Route.of(SERVED + served).storedPath()).isEqualTo(STORED + stored);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x",
        "//a",
        "/..",
        "/.",
        "/%2e%2e",
        "/a%2Fstatus",
        "/a/../b",
        "/a/scale",
        "/a/status/b",
        "/a;b",
        "/A"
      })
  void knowsNoOtherPath(String rest) {
    assertThatThrownBy(() -> Route.of(SERVED + rest))
        .isInstanceOfSatisfying(Refusal.class, e -> assertThat(e.code()).isEqualTo(404));
  }

  @Property(seed = "1")
  void neverLeavesTheStoredKind(@ForAll("tails") String tail) {
    try {
      String path = Route.of(SERVED + tail).storedPath();
      assertThat(URI.create(path).normalize().toString())
          .isEqualTo(path)
          .matches(STORED + "(/[a-z][-a-z.]*(/status)?)?");
    } catch (Refusal e) {
      assertThat(e.code()).isIn(404, 501);
    }
  }

  @Provide
  Arbitrary<String> tails() {
    return Arbitraries.of(
            "/", "/a", "/status", "/proxy", "..", ".", "%2F", "%2e", "?", "#", "\\", "-", "secrets")
        .list()
        .ofMaxSize(5)
        .map(parts -> String.join("", parts));
  }
}
