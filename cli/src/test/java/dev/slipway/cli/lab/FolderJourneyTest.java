package dev.slipway.cli.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** From bare machines to a fleet and back, with the example folder. */
@Tag("long")
class FolderJourneyTest {
  @RegisterExtension static final Lab LAB = new Lab(2);

  @Test
  @Timeout(value = 40, unit = TimeUnit.MINUTES)
  void theExampleBecomesAFleetInOneCommandAndGoesInAnother()
      throws IOException, InterruptedException {
    try (LabFolder folder = new LabFolder(LAB)) {
      JsonNode applied = folder.run("apply", "--yes");

      assertThat(Lab.values(applied.path("changes"), "id"))
          .contains(
              "hub/install",
              "member/east/join",
              "member/west/join",
              "object/Deployment.apps/shop/web/create")
          .anyMatch(id -> id.startsWith("east/"))
          .anyMatch(id -> id.startsWith("west/"));
      assertThat(Lab.values(applied.at("/fleet/clusters"), "outcome"))
          .containsExactly("done", "done");
      folder.assertAnswersOnBoth();
      assertThat(
              folder
                  .cluster(LabFolder.FLEET)
                  .kubectl("get clusters -l tier=web,region=west -o name"))
          .endsWith("/west");
      folder.assertASecondRunChangesNothing();

      folder.edit("fleet.yaml", "mode: Push", "mode: Pull");
      assertThat(Lab.values(folder.run("apply", "--yes").path("changes"), "id"))
          .containsExactly("member/west/rejoin");
      folder.assertAnswersOnBoth();
      assertThat(folder.run("plan").path("changes")).isEmpty();

      folder.assertDeleteTakesAllAway();
    }
  }
}
