package dev.slipway.hosting.install;

import dev.slipway.core.yaml.Yaml;
import dev.slipway.hosting.host.Facts;
import dev.slipway.hosting.keys.HubKeys;
import dev.slipway.hosting.settings.HubRecord;
import dev.slipway.hosting.settings.Settings;
import dev.slipway.hosting.settings.Wishes;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Map;
import java.util.Optional;

final class Samples {
  static final HubKeys KEYS = HubKeys.create();
  static final Wishes.Etcd UNSAID = new Wishes.Etcd(0, "", "", "", List.of(), "");
  static final KubeObject DEFAULT_CLASS =
      object(
          "metadata: {name: fast, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}");

  private Samples() {}

  static KubeObject object(String yaml) {
    return new KubeObject(Yaml.parse(yaml).asObject());
  }

  static KubeObject node(String name, String spec) {
    return object(
        "{metadata: {name: %s, labels: {kubernetes.io/os: linux}}, spec: {%s}, status: {conditions: [{type: Ready, status: 'True'}]}}"
            .formatted(name, spec));
  }

  static Wishes wishes(String image, String kubernetes, Wishes.Etcd etcd) {
    return new Wishes(
        new Settings.Images(image, "", kubernetes, "", ""),
        0,
        Map.of(),
        etcd,
        "",
        0,
        List.of(),
        Map.of(),
        Map.of(),
        Optional.empty());
  }

  static Facts empty(List<KubeObject> nodes, List<KubeObject> classes) {
    return new Facts(
        Optional.empty(), List.of(), Optional.empty(), Optional.empty(), nodes, classes, false);
  }

  static Facts with(List<KubeObject> data, Optional<HubRecord> hub, Optional<HubKeys> keys) {
    return new Facts(Optional.empty(), data, hub, keys, List.of(), List.of(), false);
  }

  static Choices choose(Wishes wishes, Facts facts) {
    return new Choices(wishes, facts, "1.34.3", "3.6.5", "place");
  }

  static HubRecord hub() {
    return HubRecord.first(
            choose(
                    wishes("example.com/slipway:1", "", UNSAID),
                    empty(List.of(), List.of(DEFAULT_CLASS)))
                .settings(),
            KEYS.fingerprint())
        .serving("uid");
  }
}
