package dev.slipway.hosting.keys;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.local.Pki;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class CertificatesTest {
  private final Certificates certificates = new Certificates(HubKeys.create(), "hub");
  private final Map<String, String> first =
      certificates.renewed(
          Map.of(), List.of("192.0.2.1", "2001:db8::1", "Hub.Example.invalid"), Instant.now());

  private List<String> changedBy(Map<String, String> stored, List<String> names, Instant due) {
    Map<String, String> next = certificates.renewed(stored, names, due);
    return next.keySet().stream().filter(name -> !next.get(name).equals(first.get(name))).toList();
  }

  @Test
  void currentOnesAreLeftAloneHoweverTheirNamesAreSpelled() {
    assertThat(changedBy(first, List.of("2001:db8:0::1", "hub.example.invalid"), Instant.now()))
        .isEmpty();
  }

  @Test
  void aNewNameRenewsOnlyTheApiServersAndLosesNone() throws Exception {
    assertThat(changedBy(first, List.of("192.0.2.2"), Instant.now()))
        .containsExactly(Certificates.APISERVER);
    String file =
        certificates
            .renewed(first, List.of("192.0.2.2"), Instant.now())
            .get(Certificates.APISERVER);
    assertThat(Pki.parse(file).orElseThrow().certificate().getSubjectAlternativeNames())
        .map(name -> String.valueOf(name.get(1)))
        .contains("192.0.2.1", "192.0.2.2", "127.0.0.1", "hub-apiserver.hub.svc");
  }

  @Test
  void whatIsDueOrDamagedIsMadeAnew() {
    assertThat(changedBy(first, List.of(), Instant.now().plus(Duration.ofDays(400))))
        .containsExactlyElementsOf(first.keySet());
    Map<String, String> damaged = new TreeMap<>(first);
    damaged.put(Certificates.GATEWAY, "x" + first.get(Certificates.GATEWAY).substring(200));
    assertThat(changedBy(damaged, List.of(), Instant.now())).containsExactly(Certificates.GATEWAY);
    assertThat(Certificates.expiry(damaged)).isEqualTo(Instant.EPOCH);
  }
}
