package dev.slipway.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.google.gson.JsonParser;
import com.microsoft.playwright.CDPSession;
import com.microsoft.playwright.options.AriaRole;
import dev.slipway.console.feed.Feed;
import dev.slipway.console.feed.Topic;
import dev.slipway.console.rows.Cell;
import dev.slipway.console.rows.ClusterRow;
import dev.slipway.console.rows.WorkloadRow;
import dev.slipway.console.serve.Questions;
import dev.slipway.console.serve.Refused;
import dev.slipway.console.serve.Site;
import dev.slipway.console.watch.Contact;
import dev.slipway.console.watch.Session;
import dev.slipway.core.json.Json;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The real server and page with 5,000 workloads, each on all of 100 clusters. A stand-in fills the
 * feed: no hub is behind it. What the page's work took goes to the log.
 */
@Tag("long")
class LargeFleetTest {
  @RegisterExtension static final Chromium CHROMIUM = new Chromium();

  private static final Logger LOG = LoggerFactory.getLogger(LargeFleetTest.class);
  private static final int CLUSTERS = 100;
  private static final int WORKLOADS = 5000;
  private static final int MOST_CELLS_DRAWN = 3000;

  private static final int FRAMES = 60;
  private static final String SCROLL =
      """
      async (grid, frames) => {
        for (let frame = 0; frame < frames; frame++) {
          grid.scrollTop += 64;
          await new Promise(requestAnimationFrame);
        }
      }
      """;

  private final Feed feed = new Feed();

  @Test
  void drawsOnlyWhatIsInSightAndStillReachesEverything() {
    fill();
    try (Site site = Site.open(0, feed, new NoHub())) {
      Tab tab = CHROMIUM.open(site.url().reveal());
      assertThat(tab.grid()).hasAttribute("aria-rowcount", "5001");
      assertThat(tab.grid()).hasAttribute("aria-colcount", "101");
      CDPSession meter = tab.page().context().newCDPSession(tab.page());
      meter.send(
          "Performance.enable",
          JsonParser.parseString("{timeDomain: threadTicks}").getAsJsonObject());
      time(meter, "A frame of scrolling", FRAMES, () -> tab.grid().evaluate(SCROLL, FRAMES));
      Assertions.assertThat(tab.page().locator("[role=gridcell]").count())
          .isBetween(1, MOST_CELLS_DRAWN);

      tab.grid().focus();
      tab.press("Control+End");
      assertThat(tab.cursor()).hasAccessibleName("edge-99: Healthy, 2 of 2 ready");
      assertThat(tab.cursor()).isInViewport();
      assertThat(tab.row("app-4999")).hasAttribute("aria-rowindex", "5001");

      tab.press("Control+Home");
      time(
          meter,
          "A change",
          1,
          () -> {
            put(3210, "edge-87");
            assertThat(tab.page()).hasTitle(Pattern.compile("^1 in trouble"));
          });
      assertThat(tab.row("app-3210")).hasAttribute("aria-rowindex", "2");
      tab.photograph("large");
      tab.press("p");
      assertThat(tab.cell("app-3210", "edge-87: Not healthy")).isInViewport();
      assertThat(tab.grid()).hasAttribute("aria-rowcount", "2");

      tab.press("p");
      tab.page().getByRole(AriaRole.SEARCHBOX).fill("team-07 app");
      assertThat(tab.view()).containsText("100 of 5,000 objects");

      tab.link("Clusters").click();
      assertThat(tab.page().getByRole(AriaRole.ROWHEADER)).hasCount(CLUSTERS);
    }
  }

  /** In processor time of the page's thread, which a busy machine hardly changes. */
  private static void time(CDPSession meter, String what, int times, Runnable work) {
    double before = busyMillis(meter);
    work.run();
    LOG.info("{} took {} ms", what, Math.round((busyMillis(meter) - before) / times));
  }

  private static double busyMillis(CDPSession meter) {
    return Json.items(Json.parse(meter.send("Performance.getMetrics").toString()).path("metrics"))
        .filter(metric -> Json.text(metric.path("name")).equals("TaskDuration"))
        .mapToDouble(metric -> 1000 * metric.path("value").doubleValue())
        .sum();
  }

  private void fill() {
    feed.put(Topic.SESSION, Topic.ONLY, new Session("stand-in", "", List.of(), false, List.of()));
    feed.put(Topic.CONTACT, Topic.ONLY, Contact.LIVE);
    for (int i = 0; i < CLUSTERS; i++) {
      feed.put(
          Topic.CLUSTERS,
          "edge-" + i,
          new ClusterRow(
              true,
              false,
              "",
              "",
              "Push",
              "v1.34.3",
              List.of(),
              List.of(),
              List.of(),
              null,
              Map.of("cpu", new ClusterRow.Share(i, 0, CLUSTERS))));
    }
    IntStream.range(0, WORKLOADS).forEach(i -> put(i, ""));
  }

  private void put(int number, String failingOn) {
    Map<String, Cell> cells = new TreeMap<>();
    for (int i = 0; i < CLUSTERS; i++) {
      String cluster = "edge-" + i;
      cells.put(
          cluster,
          cluster.equals(failingOn)
              ? new Cell(Cell.State.FAILING, 0, 2)
              : new Cell(Cell.State.HEALTHY, 2, 2));
    }
    String namespace = "team-%02d".formatted(number / 100);
    String name = "app-%04d".formatted(number);
    feed.put(
        Topic.WORKLOADS,
        namespace + "/" + name,
        new WorkloadRow("Deployment", namespace, name, "all", true, false, "", cells));
  }

  private static final class NoHub implements Questions {
    @Override
    public Object why(String workload) {
      throw new Refused(502, "There is no hub.");
    }

    @Override
    public void examine(String place) {
      throw new Refused(502, "There is no hub.");
    }
  }
}
