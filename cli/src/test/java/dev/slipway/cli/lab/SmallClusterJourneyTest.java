package dev.slipway.cli.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** One control plane and two workers, from bare hosts and back. */
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class SmallClusterJourneyTest {
  @RegisterExtension static final Lab LAB = new Lab(3);

  @Test
  void aClusterIsPlannedBuiltChangedAndDeleted(@TempDir Path folder) throws IOException {
    String file = Lab.caseFile("lab-3.yaml");

    assertThat(
            Lab.values(
                LAB.errorsOf("apply", file.replace("0.1:5000\n", "0.1:5000/absent\n"), "--yes"),
                "message"))
        .anyMatch(message -> message.contains("absent/kube-apiserver"));
    assertThat(Lab.values(LAB.errorsOf("apply", file), "code")).containsExactly("not-confirmed");
    List<String> planned = Lab.values(LAB.run("plan", file).path("changes"), "id");
    assertThat(LAB.on(1, "ls -d /etc/kubernetes /var/lib/slipway 2>/dev/null || true")).isEmpty();

    assertThat(LAB.apply(file)).isNotEmpty().isEqualTo(planned);
    LAB.smoke("small", 3);
    assertThat(LAB.apply(file)).isEmpty();

    String labelled = file.replace("name: node3,", "name: node3, labels: {disk: ssd},");
    assertThat(LAB.apply(labelled)).containsExactly("host/node3/marks");
    assertThat(LAB.kubectl("small", "get", "nodes", "-l", "disk=ssd", "-o", "name").successfully())
        .isEqualTo("node/node3\n");
    assertThat(
            Lab.values(LAB.errorsOf("plan", file.replace("10.233.0.0/18", "10.96.0.0/18")), "code"))
        .containsExactly("setting-cannot-change");
    assertThat(Lab.values(LAB.errorsOf("delete", file, "--yes", "--name", "other"), "code"))
        .containsOnly("host-not-ours");

    anAddonComesChangesAndGoes(labelled, folder);

    assertThat(LAB.logs())
        .contains("host/node1/control-plane")
        .doesNotContain("lab-password", "PRIVATE KEY", "addPasswordIdentity");

    LAB.run("delete", file, "--yes");
    assertThat(Lab.values(LAB.run("plan", file).path("changes"), "id"))
        .containsAll(planned.stream().filter(id -> !id.endsWith("/system")).toList());
    assertThat(LAB.on(2, "ps -e -o comm= | grep -E 'kube|containerd|coredns' || true")).isEmpty();
  }

  private static void anAddonComesChangesAndGoes(String file, Path folder) throws IOException {
    Path chart = Files.createDirectories(folder.resolve("idle/templates")).getParent();
    Files.writeString(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: idle, version: 1.0.0}");
    Files.writeString(
        chart.resolve("templates/idle.yaml"),
        """
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: idle}
        spec:
          replicas: {{ .Values.replicas }}
          selector: {matchLabels: {app: idle}}
          template:
            metadata: {labels: {app: idle}}
            spec:
              terminationGracePeriodSeconds: 0
              containers:
              - {name: idle, image: "10.77.0.1:5000/busybox:lab", command: [sleep, "86400"]}
        """);
    Files.writeString(
        folder.resolve("map.yaml"),
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: idle}, data: {say: '{{ .word }}'}}");
    String addon =
        """
        spec:
          addons:
          - name: idle
            namespace: addon
            sources:
              chart: {name: idle, path: FOLDER, values: [replicas=1]}
              yaml: {path: [FOLDER/map.yaml], values: {word: ahoy}}
        """
            .replace("FOLDER", folder.toString());
    String with = file.replace("\nspec:\n", "\n" + addon);

    assertThat(LAB.apply(with)).isNotEmpty();
    assertThat(addonState()).isEqualTo("1 ahoy");
    assertThat(LAB.apply(with)).isEmpty();
    assertThat(LAB.apply(with.replace("replicas=1", "replicas=2"))).hasSize(1);
    assertThat(addonState()).isEqualTo("2 ahoy");
    assertThat(LAB.apply(file)).isNotEmpty();
    assertThat(addonState()).isEmpty();
  }

  private static String addonState() throws IOException {
    String fields = "-o=jsonpath={.items[*].status.readyReplicas} {.items[*].data.say}";
    return LAB.kubectl("small", "-n", "addon", "get", "deployments,configmaps", fields)
        .successfully()
        .strip();
  }
}
