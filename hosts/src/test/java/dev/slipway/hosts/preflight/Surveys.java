package dev.slipway.hosts.preflight;

import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Host;
import dev.slipway.hosts.Fixtures;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Facts from the kept surveys, with changes. */
final class Surveys {
  /** The second in which all of them were taken. */
  static final Instant TAKEN = Instant.ofEpochSecond(1_798_215_680);

  static final List<String> FOLDERS = Storage.of(new Fixtures().spec()).all();

  private Surveys() {}

  static String text(String name) {
    return Script.named(name + ".txt").text();
  }

  /** A change "key value" replaces the key's lines, "+key value" adds one, "-key" removes them. */
  static HostFacts facts(String name, String... changes) {
    List<String> lines = new ArrayList<>(text(name).lines().toList());
    for (String change : changes) {
      String line = change.replaceFirst("^[+-]", "");
      if (!change.startsWith("+")) {
        lines.removeIf(old -> old.startsWith(line.split(" ", 2)[0] + " "));
      }
      if (!change.startsWith("-")) {
        lines.add(line);
      }
    }
    return new SurveyParser(new SurveyText(String.join("\n", lines)))
        .facts(FOLDERS, TAKEN, TAKEN.plusSeconds(1));
  }

  /** Fresh lab hosts for all of the spec's. */
  static Map<String, HostFacts> lab(ClusterSpec spec) {
    Map<String, HostFacts> facts = new HashMap<>();
    for (Host host : spec.hosts()) {
      facts.put(host.name(), facts("lab", address(host.address()), "machine-id " + host.name()));
    }
    return facts;
  }

  static String address(String ip) {
    return "address 2: eth0    inet " + ip + "/24 scope global eth0";
  }
}
