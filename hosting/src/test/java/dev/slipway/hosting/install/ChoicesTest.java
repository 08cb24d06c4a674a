package dev.slipway.hosting.install;

import static dev.slipway.hosting.install.Samples.KEYS;
import static dev.slipway.hosting.install.Samples.UNSAID;
import static dev.slipway.hosting.install.Samples.choose;
import static dev.slipway.hosting.install.Samples.empty;
import static dev.slipway.hosting.install.Samples.hub;
import static dev.slipway.hosting.install.Samples.node;
import static dev.slipway.hosting.install.Samples.object;
import static dev.slipway.hosting.install.Samples.wishes;
import static dev.slipway.hosting.install.Samples.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.core.finding.Finding;
import dev.slipway.hosting.host.Facts;
import dev.slipway.hosting.keys.HubKeys;
import dev.slipway.hosting.settings.HubRecord;
import dev.slipway.hosting.settings.Settings;
import dev.slipway.hosting.settings.Wishes;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ChoicesTest {
  private static final Facts INSTALLED = with(List.of(), Optional.of(hub()), Optional.of(KEYS));

  private static List<String> codes(List<Finding> findings) {
    return findings.stream().map(Finding::code).toList();
  }

  @Test
  void withoutAStorageClassTheDataGoesToNodesThatTakePods() {
    List<KubeObject> nodes =
        List.of(
            node("d", ""),
            node("a", "unschedulable: true"),
            node("b", "taints: [{key: gpu, effect: NoSchedule}]"),
            node(
                "c", "taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]"));

    Choices choices =
        choose(
            wishes("image", "", new Wishes.Etcd(3, "", "", "", List.of(), "")),
            empty(nodes, List.of()));

    assertThat(choices.settings().store().nodes()).containsExactly("c", "d", "c");
    assertThat(codes(choices.findings())).containsExactly("hub-data-on-node");
  }

  @Test
  void allThatIsWrongComesAtOnce() {
    Choices choices =
        choose(
            wishes("", "1.30.0", UNSAID),
            empty(List.of(), List.of(object("metadata: {name: slow}"))));

    assertThat(codes(choices.findings()))
        .containsExactly("image-missing", "hub-version-unfit", "storage-class-unknown");
  }

  @Test
  void aRerunKeepsWhatItDoesNotName() {
    assertThat(choose(wishes("", "", UNSAID), INSTALLED).settings()).isEqualTo(hub().settings());
    assertThat(choose(wishes("other", "1.35.1", UNSAID), INSTALLED).settings().images())
        .isEqualTo(new Settings.Images("other", "registry.k8s.io", "1.35.1", "3.6.5-0", ""));
  }

  @Test
  void neitherTheStoreNorTheVersionMayJump() {
    Choices choices =
        choose(wishes("", "1.36.0", new Wishes.Etcd(3, "", "", "", List.of(), "")), INSTALLED);

    assertThat(codes(choices.findings())).containsExactly("hub-version-unfit", "hub-store-fixed");
  }

  @Test
  void aVersionThatNeverAnsweredCanBeTakenBack() {
    HubRecord mistyped = hub().with(choose(wishes("", "1.35.99", UNSAID), INSTALLED).settings());
    Facts facts = with(List.of(), Optional.of(mistyped), Optional.of(KEYS));

    assertThat(choose(wishes("", "1.34.3", UNSAID), facts).findings()).isEmpty();
    assertThat(codes(choose(wishes("", "1.36.0", UNSAID), facts).findings()))
        .containsExactly("hub-version-unfit");
  }

  @Test
  void aCloudsLoadBalancerIsChosenWithAWarning() {
    Facts cloud =
        new Facts(
            Optional.empty(),
            List.of(),
            Optional.empty(),
            Optional.empty(),
            List.of(),
            List.of(Samples.DEFAULT_CLASS),
            true);
    Choices choices = choose(wishes("image", "", UNSAID), cloud);

    assertThat(choices.settings().exposure().route()).isEqualTo(Settings.Route.LOAD_BALANCER);
    assertThat(codes(choices.findings())).containsExactly("hub-may-be-public");
  }

  @Test
  void newCasAreMadeOnlyWhereNothingOfAHubIsLeft() {
    List<KubeObject> data = List.of(object("metadata: {name: data-hub-etcd-0}"));
    Optional<HubKeys> other = Optional.of(HubKeys.create());

    assertThat(obstacles(with(List.of(), Optional.empty(), Optional.empty()), Optional.empty()))
        .isEmpty();
    assertThat(obstacles(with(List.of(), Optional.empty(), other), Optional.empty())).isEmpty();
    assertThat(obstacles(with(data, Optional.empty(), Optional.empty()), Optional.empty()))
        .containsExactly("ca-lost");
    assertThat(obstacles(with(List.of(), Optional.of(hub()), Optional.empty()), Optional.empty()))
        .containsExactly("ca-lost");
    assertThat(obstacles(with(data, Optional.of(hub()), other), Optional.empty()))
        .containsExactly("ca-lost");
  }

  @Test
  void aRestoreBringsBackLostCasAndReplacesNone() {
    assertThat(obstacles(with(List.of(), Optional.of(hub()), Optional.empty()), Optional.of(KEYS)))
        .isEmpty();
    assertThat(obstacles(INSTALLED, Optional.of(HubKeys.create()))).containsExactly("another-hub");
  }

  @Test
  void onlyARestoreFinishesARestore() {
    Facts halfway = with(List.of(), Optional.of(hub().restoringAt(7)), Optional.of(KEYS));

    assertThat(obstacles(halfway, Optional.empty())).containsExactly("restore-unfinished");
    assertThat(obstacles(halfway, Optional.of(KEYS))).isEmpty();
  }

  @Test
  void theFirstFormatOfTheRecordStaysReadable() {
    String stored =
        """
        {"format": "hosted-hub", "version": 1, "data": {"authority": "%s", "restoringAt": 0, "founded": false,
          "served": "1.34.3", "data": "uid", "settings": {
          "images": {"slipway": "example.com/slipway:1", "registry": "registry.k8s.io", "kubernetes": "1.34.3", "etcd": "3.6.5-0", "pullSecret": ""},
          "replicas": 2, "nodeSelector": {},
          "store": {"members": 1, "storageClass": "fast", "size": "10Gi", "nodes": [], "folder": "", "endpoints": [], "prefix": "/registry"},
          "exposure": {"route": "NODE_PORT", "nodePort": 0, "addresses": [], "annotations": {}}}}}"""
            .formatted(KEYS.fingerprint());

    assertThat(HubRecord.FORMAT.decode(stored.getBytes(UTF_8), "sample")).isEqualTo(hub());
  }

  private static List<String> obstacles(Facts facts, Optional<HubKeys> restored) {
    return codes(Draft.obstacles("hub", facts, restored));
  }
}
