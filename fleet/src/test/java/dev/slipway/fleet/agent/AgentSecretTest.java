package dev.slipway.fleet.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.pki.CertificateAuthority;
import dev.slipway.core.pki.Identity;
import dev.slipway.core.pki.Subject;
import dev.slipway.doctor.way.Way;
import dev.slipway.fleet.member.AgentState;
import dev.slipway.fleet.member.Agents;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class AgentSecretTest {
  private static final String SAMPLE =
      """
      {"version": 1, "founding": {"secret": "FOUNDING", "shared": "PUBLIC"},
       "route": {"cluster": "edge", "server": "https://hub:6443", "authorityPem": "CA", "proxy": "http://me:PASSWORD@proxy"},
       "identity": {"certificatePem": "CERT", "keyPem": "PRIVATE"}, "lifetimeSeconds": 600, "attempt": "a"}
      """;

  @Test
  void theStoredFormIsReadAndNeverPrinted() {
    AgentSecret secret = read(SAMPLE);
    assertThat(secret.identity().keyPem()).isEqualTo("PRIVATE");
    assertThat(secret.toString())
        .contains("edge at https://hub:6443")
        .doesNotContain("FOUNDING", "PRIVATE", "PASSWORD");
  }

  @Test
  void aDamagedOrNewerOneIsRefusedWithoutAQuote() {
    assertThat(
            List.of(
                SAMPLE.substring(0, 60), SAMPLE.replace("\"version\": 1", "\"version\": 2"), ""))
        .allSatisfy(
            text ->
                assertThatThrownBy(() -> read(text))
                    .isInstanceOf(Failure.class)
                    .hasMessageNotContaining("FOUNDING")
                    .hasNoCause());
  }

  @Test
  void anExpiredCertificateComesWithTheWayBackIn() {
    CertificateAuthority authority = CertificateAuthority.create("hub");
    Identity identity = authority.issue(Subject.client("agent"), Duration.ofDays(1));
    Way later =
        new Way(
            Way.REAL.network(),
            Way.REAL.patience(),
            InstantSource.fixed(identity.certificate().getNotAfter().toInstant().plusSeconds(1)));

    AgentState.Problem problem = Trouble.explain(null, read(SAMPLE).route(), identity, later);

    assertThat(problem.code()).isEqualTo("agent-certificate-expired");
    assertThat(problem.fix()).contains("token create --cluster-name edge");
  }

  private static AgentSecret read(String text) {
    ObjectNode secret = Resource.SECRETS.blank(Agents.HOME);
    secret
        .putObject("data")
        .put("agent.json", Base64.getEncoder().encodeToString(text.getBytes(UTF_8)));
    return AgentSecret.of(new KubeObject(secret));
  }
}
