package dev.slipway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.json.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class InitJourneyTest {
  @Test
  void theCommandsThatInitNamesRunAsTheyAre(@TempDir Path scratch) throws IOException {
    try (Slipway slipway = new Slipway()) {
      String folder = scratch.resolve("shop").toString();
      assertThat(Json.strings(slipway.json("init", folder).path("next")))
          .containsExactly(
              "slipway apply -f " + folder,
              "slipway fleet why deployment/web",
              "slipway delete -f " + folder);

      assertThat(slipway.json("apply", "-f", folder, "--yes").path("findings")).isEmpty();
      slipway.run("kubectl", "rollout", "status", "deployment/web", "--timeout=3m");
      for (String member : List.of("east", "west")) {
        String kubeconfig = "--kubeconfig=" + slipway.kubeconfig(member);
        assertThat(
                slipway.run(
                    "kubectl",
                    kubeconfig,
                    "get",
                    "deployment/web",
                    "-o",
                    "jsonpath={.status.readyReplicas}"))
            .isEqualTo("2");
      }
      assertThat(slipway.run("fleet", "why", "deployment/web")).contains("east", "west");
      assertThat(slipway.json("plan", "-f", folder).path("changes")).isEmpty();

      slipway.run("delete", "-f", folder, "--yes");
      assertThat(slipway.processes().keySet())
          .noneMatch(name -> name.startsWith("east") || name.startsWith("west"));
    }
  }
}
