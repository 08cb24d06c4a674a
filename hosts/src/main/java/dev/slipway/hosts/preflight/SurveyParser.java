package dev.slipway.hosts.preflight;

import dev.slipway.cluster.spec.Cidr;
import dev.slipway.cluster.spec.Version;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns a survey's text into facts. A line that makes no sense is dropped. */
final class SurveyParser {
  private static final long KIB = 1024;
  private static final Pattern WORD = Pattern.compile("^\\S+");
  private static final Pattern TIME = Pattern.compile("^(\\d{1,11})[.,](\\d{3})");
  private static final Pattern SETTING = Pattern.compile("^(\\w+)=[\"']?([^\"']*)");
  private static final Pattern DISK =
      Pattern.compile("\\s(\\d{1,15})\\s+\\d+\\s+(\\d{1,15})\\s+\\d+%\\s+(.+)");
  private static final Pattern ADDRESS =
      Pattern.compile("^\\d+: (\\S+)\\s+inet6? ([^\\s/]+)(?: peer [^\\s/]+)?(/\\d+)?");
  private static final Pattern LISTENER =
      Pattern.compile(
          "^(tcp|udp)\\s+\\S+\\s+\\d+\\s+\\d+\\s+(\\S+):(\\d{1,5})\\s(?:.*?\\(\\(\"([^\"]*))?");
  private static final Pattern VERSION = Pattern.compile("^(\\S+) .*?(\\d+\\.\\d+\\.\\d+)");

  private final SurveyText text;

  SurveyParser(SurveyText text) {
    this.text = text;
  }

  /** The folders are those that the script was given, and it ran between the two instants. */
  HostFacts facts(List<String> folders, Instant asked, Instant answered) {
    return new HostFacts(
        operatingSystem(),
        kernel(),
        machine(folders),
        clockOffset(asked, answered),
        network(),
        software(),
        pem("authority"),
        pem("etcd-authority"));
  }

  private HostFacts.OperatingSystem operatingSystem() {
    Map<String, String> release = new HashMap<>();
    text.matching("os", SETTING).forEach(line -> release.put(line.group(1), line.group(2)));
    String id = release.getOrDefault("ID", "").toLowerCase(Locale.ROOT);
    return new HostFacts.OperatingSystem(
        id,
        release.getOrDefault("VERSION_ID", ""),
        family(List.of((id + " " + release.getOrDefault("ID_LIKE", "")).split(" "))),
        text.has("systemd"),
        switch (text.first("selinux")) {
          case "1" -> HostFacts.SeLinux.ENFORCING;
          case "0" -> HostFacts.SeLinux.PERMISSIVE;
          default -> HostFacts.SeLinux.OFF;
        });
  }

  private static HostFacts.Family family(List<String> kin) {
    if (kin.contains("debian") || kin.contains("ubuntu")) {
      return HostFacts.Family.DEBIAN;
    }
    return Stream.of("rhel", "centos", "fedora").anyMatch(kin::contains)
        ? HostFacts.Family.RED_HAT
        : HostFacts.Family.OTHER;
  }

  private HostFacts.Kernel kernel() {
    boolean unified = text.has("cgroup2");
    Map<Feature, Feature.State> features = new EnumMap<>(Feature.class);
    Stream.of(Feature.values()).forEach(feature -> features.put(feature, state(feature)));
    return new HostFacts.Kernel(
        text.first("kernel"),
        unified ? 2 : 1,
        Set.copyOf(unified ? List.of(text.first("cgroup2").split(" ")) : firstWords("cgroup1")),
        Collections.unmodifiableMap(features),
        text.number("forwarding") == 1,
        text.has("owns-kernel"));
  }

  private Feature.State state(Feature feature) {
    if (isPresent(feature)) {
      return Feature.State.PRESENT;
    }
    boolean hasFile = lists("module", feature);
    boolean barred =
        text.number("modules-disabled") == 1
            || text.matching("barred", Pattern.compile("\\s" + feature.module() + "\\s"))
                .findAny()
                .isPresent();
    if (text.has("owns-kernel")) {
      if (hasFile && !barred) {
        return Feature.State.LOADABLE;
      }
      return text.has("module-index") || text.has("config")
          ? Feature.State.MISSING
          : Feature.State.UNKNOWN;
    }
    // A container loads no module, but its machine may do so on demand.
    boolean ruledOut =
        text.has("module-index")
            ? !hasFile
            : text.has("config") && !text.all("config").contains(feature.option() + "=m");
    return ruledOut ? Feature.State.MISSING : Feature.State.UNKNOWN;
  }

  /** What is built in shows in /sys/module only if it has parameters. */
  private boolean isPresent(Feature feature) {
    List<String> loaded = text.all("loaded");
    return loaded.contains("/sys/module/" + feature.module())
        || (feature == Feature.BRIDGE_FILTER && loaded.contains("/proc/sys/net/bridge"))
        || (feature == Feature.IPVS && loaded.contains("/proc/net/ip_vs"))
        || lists("built-in", feature)
        || text.all("config").contains(feature.option() + "=y");
  }

  private boolean lists(String key, Feature feature) {
    return text.all(key).stream().anyMatch(path -> path.endsWith("/" + feature.module() + ".ko"));
  }

  private HostFacts.Machine machine(List<String> folders) {
    List<HostFacts.Disk> rows =
        text.matching("disk", DISK)
            .map(
                row ->
                    new HostFacts.Disk(
                        row.group(3),
                        Long.parseLong(row.group(1)) * KIB,
                        Long.parseLong(row.group(2)) * KIB))
            .toList();
    Map<String, HostFacts.Disk> disks = new LinkedHashMap<>();
    // Rows are known by their order alone, so one that is lost makes the others worthless.
    if (rows.size() == folders.size()) {
      IntStream.range(0, rows.size()).forEach(i -> disks.put(folders.get(i), rows.get(i)));
    }
    return new HostFacts.Machine(
        HostFacts.archOf(text.first("machine")),
        (int) text.number("cpus"),
        text.number("memory") * KIB,
        firstWords("swap"),
        Collections.unmodifiableMap(disks),
        text.first("machine-id"),
        text.first("product-uuid"),
        text.first("boot-id"));
  }

  /** The host read its clock at some time in between, so only what lies outside is an offset. */
  private Duration clockOffset(Instant asked, Instant answered) {
    Instant read =
        text.matching("time", TIME)
            .map(time -> Instant.ofEpochMilli(Long.parseLong(time.group(1) + time.group(2))))
            .findFirst()
            .orElse(asked);
    if (read.isAfter(answered)) {
      return Duration.between(answered, read);
    }
    return read.isBefore(asked) ? Duration.between(asked, read) : Duration.ZERO;
  }

  private HostFacts.Networking network() {
    return new HostFacts.Networking(
        text.matching("address", ADDRESS).flatMap(line -> address(line).stream()).toList(),
        text.matching("listener", LISTENER)
            .map(
                line ->
                    new HostFacts.Listener(
                        line.group(1),
                        line.group(2),
                        Integer.parseInt(line.group(3)),
                        Objects.toString(line.group(4), "")))
            .toList(),
        text.all("firewall"));
  }

  private static Optional<HostFacts.Address> address(Matcher line) {
    String ip = line.group(2);
    return (line.group(3) == null ? Cidr.ofAddress(ip) : Cidr.parse(ip + line.group(3)))
        .map(network -> new HostFacts.Address(line.group(1), ip, network));
  }

  private HostFacts.Software software() {
    Map<String, Version> versions = new HashMap<>();
    text.matching("version", VERSION)
        .forEach(
            line ->
                Version.parse(line.group(2))
                    .ifPresent(version -> versions.putIfAbsent(line.group(1), version)));
    return new HostFacts.Software(
        Set.copyOf(text.all("tool")),
        Map.copyOf(versions),
        text.all("foreign"),
        text.all("leftover"),
        text.all("cni"),
        text.has("etcd-data"),
        text.has("slipway"));
  }

  private List<String> firstWords(String key) {
    return text.matching(key, WORD).map(Matcher::group).toList();
  }

  private String pem(String key) {
    return text.all(key).stream().map(line -> line + "\n").collect(Collectors.joining());
  }
}
