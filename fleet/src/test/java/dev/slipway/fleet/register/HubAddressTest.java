package dev.slipway.fleet.register;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.kube.client.Credentials;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class HubAddressTest {
  @Test
  void aHostAndPortOrAUrlIsTaken() {
    assertThat(HubAddress.parse("hub.example:6443").url()).isEqualTo("https://hub.example:6443");
    assertThat(HubAddress.parse("https://[::1]:6443/").host()).isEqualTo("::1");
  }

  @Test
  void nothingElseIsAndNoLoginIsQuoted() {
    assertThat(List.of("", "http://hub", "hub:99999", "a b", "me:PASSWORD@hub", "hub?x=1"))
        .allSatisfy(
            text ->
                assertThatThrownBy(() -> HubAddress.parse(text))
                    .isInstanceOf(Failure.class)
                    .hasMessageNotContaining("PASSWORD"));
  }

  @Property(tries = 500, seed = "6")
  void whatIsTakenCanBeCalled(
      @ForAll @Chars({'a', '1', '.', ':', '/', '[', ']', '@', '%', '-'}) @StringLength(max = 8)
          String text) {
    try (KubeClient client =
        new KubeClient(Endpoint.of(HubAddress.parse(text).url(), "", Credentials.token("")))) {
      assertThat(client.endpoint().url()).startsWith("https://");
    } catch (Failure e) {
      assertThat(e.findings()).extracting(Finding::code).containsExactly("hub-address-invalid");
    }
  }
}
