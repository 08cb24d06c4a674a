package dev.slipway.hosts.preflight;

import dev.slipway.cluster.spec.HostSetup;
import dev.slipway.core.finding.Finding;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The operating system, and what comes with it. */
final class SystemRules {
  /** The oldest release of each distribution. docs/preflight.md publishes this table. */
  static final Map<String, String> OLDEST =
      Map.of(
          "debian", "11",
          "ubuntu", "20.04",
          "rhel", "8",
          "rocky", "8",
          "almalinux", "8",
          "ol", "8",
          "centos", "8",
          "fedora", "40",
          "amzn", "2023");

  private static final Duration CLOCK_NOTICED = Duration.ofSeconds(5);
  private static final Duration CLOCK_HARMFUL = Duration.ofMinutes(5);

  private SystemRules() {}

  static Stream<Finding> distribution(Candidate host) {
    HostFacts.OperatingSystem os = host.facts().os();
    String runs =
        host.name()
            + " runs "
            + (os.id().isEmpty() ? "an unnamed system" : (os.id() + " " + os.version()).strip());
    String oldest = OLDEST.get(os.id());
    if (oldest == null) {
      return Stream.of(
          host.doubt(
              "os-unknown",
              runs + ", which is not among the systems that Slipway knows.",
              "Use Debian, Ubuntu, or Red Hat Enterprise Linux or one of its rebuilds."));
    }
    return Release.isOlder(os.version(), oldest)
        ? Stream.of(
            host.doubt(
                "os-too-old",
                runs + ", which is older than Slipway supports.",
                "Install %s %s or newer.".formatted(os.id(), oldest)))
        : Stream.empty();
  }

  static Stream<Finding> architecture(Candidate host) {
    String real = host.facts().arch();
    String stated = host.host().arch();
    if (!real.equals("amd64") && !real.equals("arm64")) {
      return Stream.of(
          host.error(
              "arch-unsupported",
              "The architecture of %s is %s.".formatted(host.name(), real),
              "Use a host with a 64-bit system for amd64 or arm64."));
    }
    return stated.isEmpty() || stated.equals(real)
        ? Stream.empty()
        : Stream.of(
            host.at(
                "arch",
                host.error(
                    "arch-mismatch",
                    "The file says that %s is %s, but it is %s."
                        .formatted(host.name(), stated, real),
                    "Set arch to " + real + ", or leave it out.")));
  }

  static Stream<Finding> systemd(Candidate host) {
    return host.facts().os().systemd()
        ? Stream.empty()
        : Stream.of(
            host.error(
                "systemd-missing",
                host.name() + " does not run systemd, which starts the cluster's services.",
                "Use a host that boots with systemd."));
  }

  static Stream<Finding> clock(Candidate host) {
    Duration offset = host.facts().clockOffset();
    if (offset.abs().compareTo(CLOCK_NOTICED) < 0) {
      return Stream.empty();
    }
    String message =
        "The clock of %s is at least %d s %s this machine's. Certificates, tokens and leases rely on clocks that agree."
            .formatted(
                host.name(), offset.abs().toSeconds(), offset.isNegative() ? "behind" : "ahead of");
    if (!host.spec().setup().ntpServers().isEmpty()) {
      return Stream.of(
          host.warning(
              "clock-offset",
              message,
              "The file's ntpServers should mend it. If not, check them and this machine's clock."));
    }
    String fix = "Set the clock that is wrong, or name time servers in system.ntpServers.";
    return Stream.of(
        offset.abs().compareTo(CLOCK_HARMFUL) < 0
            ? host.warning("clock-offset", message, fix)
            : host.doubt("clock-offset", message, fix));
  }

  static Stream<Finding> tools(Candidate host) {
    HostFacts.Software software = host.facts().software();
    List<String> needed =
        new ArrayList<>(List.of("curl", "flock", "gzip", "ip", "pgrep", "sha256sum", "ss", "tar"));
    if (host.host().isNode()) {
      needed.add("mount");
      if (host.facts().kernel().features().containsValue(Feature.State.LOADABLE)) {
        needed.add("modprobe");
      }
    }
    if (software.packageManager().isEmpty()) {
      needed.addAll(installedOnDemand(host));
    }
    needed.removeAll(software.tools());
    if (needed.isEmpty()) {
      return Stream.empty();
    }
    String message = host.name() + " lacks " + Words.list(needed) + ".";
    String fix =
        "Install %s with the host's package manager."
            .formatted(
                Words.list(needed.stream().map(t -> packageOf(t, host)).distinct().toList()));
    return Stream.of(
        fileInstallsSoftware(host)
            ? host.warning(
                "tool-missing",
                message + " The file's packages or preInstall scripts must supply that.",
                fix)
            : host.doubt("tool-missing", message, fix));
  }

  /** What the recipe takes from the package manager, if there is one. */
  private static List<String> installedOnDemand(Candidate host) {
    List<String> tools = new ArrayList<>();
    if (host.host().isNode()) {
      tools.add("iptables");
    }
    if (Ports.runsHaproxy(host.spec(), host.host())) {
      tools.add("haproxy");
    }
    return tools;
  }

  private static String packageOf(String tool, Candidate host) {
    boolean redHat = host.facts().os().family() == HostFacts.Family.RED_HAT;
    return switch (tool) {
      case "flock" -> "util-linux";
      case "pgrep" -> redHat ? "procps-ng" : "procps";
      case "ip", "ss" -> redHat ? "iproute" : "iproute2";
      case "mount" -> redHat ? "util-linux" : "mount";
      case "sha256sum" -> "coreutils";
      case "modprobe" -> "kmod";
      default -> tool;
    };
  }

  private static boolean fileInstallsSoftware(Candidate host) {
    HostSetup setup = host.spec().setup();
    boolean redHat = host.facts().os().family() == HostFacts.Family.RED_HAT;
    return !(redHat ? setup.rpms() : setup.debs()).isEmpty()
        || setup.scripts().stream()
            .filter(script -> script.stage() == HostSetup.Stage.PRE_INSTALL)
            .map(HostSetup.Script::group)
            .anyMatch(group -> group.isEmpty() || host.host().groups().contains(group));
  }

  static Stream<Finding> seLinux(Candidate host) {
    return host.ours() || host.facts().os().seLinux() != HostFacts.SeLinux.ENFORCING
        ? Stream.empty()
        : Stream.of(
            host.warning(
                "selinux-enforcing",
                "SELinux is enforcing on %s and stays so. It may deny network and storage plugins the host's files."
                    .formatted(host.name()),
                "Install container-selinux and look for denials with 'ausearch -m avc', or make SELinux permissive yourself."));
  }
}
