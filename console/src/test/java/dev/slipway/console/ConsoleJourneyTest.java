package dev.slipway.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import dev.slipway.core.json.Json;
import dev.slipway.kube.client.Endpoint;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.helm.Helm;
import dev.slipway.kube.helm.Release;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.Resource;
import dev.slipway.testing.Servers;
import dev.slipway.testing.TcpRelay;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** The page in Chromium, on real API servers. */
class ConsoleJourneyTest {
  @Order(1)
  @RegisterExtension
  static final Chromium CHROMIUM = new Chromium();

  @Order(2)
  @RegisterExtension
  static final SmallFleet FLEET = new SmallFleet();

  private static final String IMAGE = "nginx:1.28";

  @Test
  void followsAWorkloadAndExplainsItToAKeyboard() {
    Tab tab = CHROMIUM.open(FLEET.console());
    assertThat(tab.status()).hasText("Live");
    assertThat(tab.page()).hasURL(Pattern.compile("/#/workloads$"));

    FLEET.deploy("shop", 2, IMAGE, "");
    assertThat(tab.cell("shop-web", "east: Healthy, 2 of 2 ready")).isVisible();
    assertThat(tab.cell("shop-web", "west: not placed there")).isVisible();

    tab.press("/");
    tab.page().keyboard().type("shop-web");
    assertThat(tab.grid()).hasAttribute("aria-rowcount", "2");
    tab.press("Enter", "End");
    assertThat(tab.cursor()).hasAccessibleName("west: not placed there");
    tab.press("Enter");
    assertThat(tab.details().getByRole(AriaRole.REGION)).isFocused();
    assertThat(tab.details()).containsText("It is placed on east.");
    assertThat(tab.details().locator("li[aria-current]"))
        .containsText(Pattern.compile("west.*Not chosen.*clusterNames"));
    assertThat(tab.details()).containsText("to-east");

    FLEET.deploy("shop", 3, IMAGE, "");
    assertThat(tab.details()).containsText("3 of 3 ready");
    assertThat(tab.details().getByRole(AriaRole.REGION)).isFocused();
    tab.press("Escape");
    assertThat(tab.details()).isHidden();
    assertThat(tab.grid()).isFocused();

    tab.page().goBack();
    tab.page().reload();
    assertThat(tab.details()).containsText("It is placed on east.");
    tab.photograph("why");

    FLEET.hub().delete(Resource.DEPLOYMENTS, new Key("shop", "shop-web"));
    assertThat(tab.view()).containsText("Nothing matches");
    assertThat(tab.details()).containsText("It may have been deleted");
  }

  @Test
  void putsAnAilingWorkloadFirstAndNamesItsCauseWithAFix() {
    FLEET.deploy("zoo", 1, "registry.invalid/zoo", "");
    Tab tab = CHROMIUM.open(FLEET.console(), ColorScheme.DARK);

    assertThat(tab.row("zoo-web")).hasAttribute("aria-rowindex", "2");
    tab.cell("zoo-web", "east: Not healthy, 0 of 1 ready").click();
    Locator cause =
        tab.details()
            .getByRole(AriaRole.ARTICLE)
            .filter(new Locator.FilterOptions().setHasText("registry.invalid"))
            .first();
    assertThat(cause).containsText("Fix");
    tab.photograph("cause");

    tab.press("4");
    assertThat(tab.view()).containsText("On east:");
    assertThat(tab.view()).containsText("2 of 2 members examined");
    assertThat(tab.page()).hasTitle(Pattern.compile("^\\d+ in trouble"));

    FLEET.deploy("zoo", 1, IMAGE, "");
    tab.press("1");
    assertThat(tab.cell("zoo-web", "east: Healthy")).isVisible();
  }

  @Test
  void showsAClustersCapacityAndComponents(@TempDir Path chart) throws Exception {
    install(chart, "metrics", "registry.invalid/metrics");
    Tab tab = CHROMIUM.open(FLEET.console());
    assertThat(tab.status()).hasText("Live");

    tab.press("2");
    assertThat(tab.row("east"))
        .containsText(Pattern.compile("Ready.*3/3.*of 24 cores.*of 96 GiB.*0 of 1 healthy"));
    tab.row("east").getByRole(AriaRole.LINK).click();
    assertThat(tab.details()).containsText("metrics 1.2.3");
    assertThat(tab.details()).containsText("Deployment tools/metrics has 0 of 1 pod ready.");
    // No binding leads the hub's doctor to it, so this one went through the proxy.
    assertThat(tab.details()).containsText("registry.invalid/metrics");
    tab.photograph("cluster");
  }

  @Test
  void showsARolloutThatWaitsAtItsGate() {
    String gated = "rollout: {stages: [{name: production, gate: Manual}]}";
    FLEET.deploy("bank", 1, IMAGE, gated);
    Tab tab = CHROMIUM.open(FLEET.console());
    tab.link("Rollouts").click();
    assertThat(tab.view()).containsText(Pattern.compile("bank-web.*Revision 1.*Complete"));

    FLEET.deploy("bank", 1, "nginx:1.29", gated);
    assertThat(tab.view()).containsText("Revision 1 → 2");
    assertThat(tab.view().locator("[aria-current=step]"))
        .containsText(Pattern.compile("production.*east.*Pending, rev. 1"));
    assertThat(tab.view()).containsText("slipway fleet rollout promote deployment.apps/bank-web");
  }

  @Test
  void showsNamesThatLookLikeMarkupAsText() {
    String name = "<img src=x onerror=alert(1)> &amp; \"#?&of=";
    ObjectNode role =
        Resource.clusterScoped("rbac.authorization.k8s.io/v1", "ClusterRole", "clusterroles")
            .blank(Key.of(name + "\u202e"));
    role.withObject("/metadata/labels").put("odd", "yes");
    FLEET.hub().apply(role);
    FLEET.apply(
        """
        apiVersion: policy.karmada.io/v1alpha1
        kind: ClusterPropagationPolicy
        metadata: {name: odd}
        spec:
          resourceSelectors:
            - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, labelSelector: {matchLabels: {odd: "yes"}}}
          placement: {clusterAffinity: {clusterNames: [west]}}
        """);
    Tab tab = CHROMIUM.open(FLEET.console());

    tab.row(name + "\\u202e").getByRole(AriaRole.ROWHEADER).click();
    assertThat(tab.details().getByRole(AriaRole.HEADING).first()).hasText(name + "\\u202e");
    assertThat(tab.details()).containsText("It is placed on west.");
    assertThat(tab.page().locator("#fleet img")).hasCount(0);
  }

  @Test
  void givesAUserOfOneNamespaceThatMuchAndSaysWhatIsHidden() {
    FLEET.deploy("mine", 1, IMAGE, "");
    FLEET.deploy("theirs", 1, IMAGE, "");
    FLEET.admit("alice", "mine");
    assertThat(CHROMIUM.open(FLEET.console()).row("theirs-web")).isVisible();
    Tab tab = CHROMIUM.open(FLEET.consoleOf("alice", "mine"));

    tab.cell("mine-web", "east: Healthy").click();
    assertThat(tab.grid()).hasAttribute("aria-rowcount", "2");
    assertThat(tab.page().getByRole(AriaRole.BANNER)).containsText("as alice, in mine");
    assertThat(tab.link("Clusters")).containsText("hidden from you");
    assertThat(tab.details()).containsText("Its binding names east.");
    assertThat(tab.details()).containsText("you may not read the clusters");
    tab.page().getByText("You see part of this fleet.").click();
    assertThat(tab.page().getByText("other namespaces than mine")).isVisible();
    tab.photograph("limited");

    tab.details().getByRole(AriaRole.LINK).getByText("east").click();
    assertThat(tab.details()).containsText("You may not enter it.");
    tab.press("4");
    assertThat(tab.view()).containsText("The hub was examined");
    assertThat(tab.page().locator("body")).not().containsText("theirs");
  }

  @Test
  @Tag("long")
  void takesAwayWhatTheUserMayNoLongerSee() {
    FLEET.deploy("lent", 1, IMAGE, "");
    FLEET.admit("bob", "lent");
    Tab tab = CHROMIUM.open(FLEET.consoleOf("bob", "lent"));
    assertThat(tab.row("lent-web")).isVisible();

    FLEET.hubServer().kubectl("delete", "rolebinding", "bob", "-n", "lent");
    assertThat(tab.view()).containsText("No workloads that you may see");
  }

  @Test
  void saysWhenItIsNoLongerLiveAndCatchesUp() throws Exception {
    FLEET.deploy("old", 1, IMAGE, "");
    Endpoint direct = FLEET.hub().endpoint();
    try (TcpRelay cable = new TcpRelay(FLEET.hubServer())) {
      Tab tab =
          CHROMIUM.open(
              FLEET.console(
                  Endpoint.of(cable.url(), direct.authorityPem(), direct.credentials()),
                  "default"));
      assertThat(tab.row("old-web")).isVisible();
      assertThat(tab.status()).hasText("Live");

      cable.cut();
      assertThat(tab.status()).hasText("Stale");
      assertThat(tab.alarm())
          .containsText(Pattern.compile("Not live since .* The hub does not answer"));
      FLEET.hub().delete(Resource.DEPLOYMENTS, new Key("old", "old-web"));
      assertThat(tab.row("old-web")).isVisible();
      tab.photograph("stale");

      cable.restore();
      assertThat(tab.status()).hasText("Live");
      assertThat(tab.row("old-web")).hasCount(0);

      FLEET.stopConsole();
      assertThat(tab.status()).hasText("Disconnected");
      assertThat(tab.alarm()).containsText("The console has stopped");
    }
  }

  @Test
  @Tag("long")
  void doesNotPassOffTheLastWordOfALostMemberAsTrue() {
    TcpRelay cable = FLEET.joinByCable("north");
    FLEET.apply("{apiVersion: v1, kind: Namespace, metadata: {name: everywhere}}");
    Tab tab = CHROMIUM.open(FLEET.console());
    assertThat(tab.cell("everywhere", "north: Healthy")).isVisible();
    tab.page().getByRole(AriaRole.COLUMNHEADER).getByText("north").click();
    assertThat(tab.details()).containsText("Slipway has installed none here");

    cable.cut();
    assertThat(tab.cell("everywhere", "north: Unknown")).isVisible();
    assertThat(tab.link("Clusters")).containsText("2 of 3 Ready");
    tab.details().getByRole(AriaRole.BUTTON).click();
    assertThat(tab.details()).containsText(Pattern.compile("It is not Ready\\. This is from"));
    tab.photograph("lost-member");
  }

  @Test
  @Tag("long")
  void isStaleWhileTheHubsOwnProcessIsDown() {
    Tab tab = CHROMIUM.open(FLEET.console());
    assertThat(tab.status()).hasText("Live");

    FLEET.stopGateway();
    try {
      assertThat(tab.alarm()).containsText("The hub's controllers do not answer");
    } finally {
      FLEET.startGateway();
    }
    assertThat(tab.status()).hasText("Live");
  }

  @Test
  void showsNothingWithoutItsTokenAndKeepsOneThatWorks() {
    String url = FLEET.console();
    String wrong = url.replaceFirst("=.*", "=wrong");
    Tab tab = CHROMIUM.open(wrong);
    assertThat(tab.page().getByText("This page needs its token")).isVisible();
    assertThat(tab.view()).isHidden();

    tab.page().navigate(url);
    assertThat(tab.status()).hasText("Live");
    tab.page().navigate("about:blank");
    tab.page().navigate(wrong);
    assertThat(tab.status()).hasText("Live");
  }

  @Test
  void followsTheSystemsThemeUntilTheUserChooses() {
    Tab tab = CHROMIUM.open(FLEET.console(), ColorScheme.DARK);
    assertThat(tab.view()).hasCSS("background-color", "rgb(21, 25, 31)");

    tab.press("t");
    tab.page().reload();
    assertThat(tab.view()).hasCSS("background-color", "rgb(255, 255, 255)");
  }

  /** With Helm, and the labels by which Slipway knows its components. */
  private static void install(Path chart, String name, String image) throws Exception {
    Files.writeString(
        chart.resolve("Chart.yaml"), "{apiVersion: v2, name: %s, version: 1.2.3}".formatted(name));
    Files.writeString(
        Files.createDirectory(chart.resolve("templates")).resolve("pods.yaml"),
        """
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: %1$s}
        spec:
          selector: {matchLabels: {app: %1$s}}
          template:
            metadata: {labels: {app: %1$s}}
            spec: {containers: [{name: main, image: %2$s}]}
        """
            .formatted(name, image));
    KubeClient east = FLEET.member("east");
    east.apply(Resource.NAMESPACES, Resource.NAMESPACES.blank(Key.of("tools")));
    new Helm(Servers.helm())
        .upgrade(
            east,
            new Release(name, "tools", chart, Json.object()),
            Map.of("slipway.dev/stack", "platform", "slipway.dev/component", name),
            false);
    await()
        .atMost(Duration.ofMinutes(2))
        .until(
            () ->
                east.list(Resource.PODS, Query.in("tools")).stream()
                    .anyMatch(pod -> pod.status().toString().contains("ErrImagePull")));
  }
}
