package dev.slipway.testing;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EgressTest {
  /** The Service leads to loopback, so that a failure of this test sends nothing further. */
  private static final String WEBHOOK =
      """
      {apiVersion: v1, kind: Service, metadata: {name: hook}, spec: {type: ExternalName, externalName: localhost}}
      ---
      {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: hook},
       webhooks: [{name: hook.example.com, admissionReviewVersions: [v1], sideEffects: None,
         clientConfig: {service: {namespace: default, name: hook, port: PORT}},
         rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [podtemplates]}]}]}
      """;

  private static final String TEMPLATE =
      "{apiVersion: v1, kind: PodTemplate, metadata: {name: any}, template: {spec: {containers: [{name: c, image: i}]}}}";

  @Test
  void aMemberCallsNothingBehindAService(@TempDir Path folder) throws IOException {
    Server server = Servers.bare("egress");
    try (Socket holder = new Socket()) {
      holder.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      server.kubectl(
          "create",
          "-f",
          Files.writeString(
                  folder.resolve("hook.yaml"),
                  WEBHOOK.replace("PORT", String.valueOf(holder.getLocalPort())))
              .toString());
      String template = Files.writeString(folder.resolve("template.yaml"), TEMPLATE).toString();

      await()
          .atMost(Duration.ofMinutes(2))
          .untilAsserted(
              () ->
                  assertThatThrownBy(
                          () -> server.kubectl("create", "--dry-run=server", "-f", template))
                      .hasMessageContaining("a-local-member-has-no-pod-network"));
    }
  }
}
