package dev.slipway.hosts.kubekey;

import dev.slipway.cluster.spec.Cidr;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Role;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.Words;
import dev.slipway.ssh.Login;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads {@code hosts} and {@code roleGroups}. */
final class HostsReader {
  private static final int MOST_HOSTS = 5000;
  private static final Pattern TAINT = Pattern.compile("([^=:]+)(?:=([^:]*))?:([^:]+)");

  /** A host, and the part of the file that it came from. */
  record Entry(Host host, Login login, Field field) {}

  private final RoleGroups groups;
  private final Map<String, Field> byName = new LinkedHashMap<>();
  private final List<Entry> entries = new ArrayList<>();

  /**
   * Reads the hosts of a spec.
   *
   * @param local the names of the hosts that are declared to be this machine
   */
  HostsReader(Field spec, Secrets secrets, Set<String> local) {
    LoginReader logins = new LoginReader(secrets, spec.get("bastion"));
    List<Field> fields = spec.get("hosts").items();
    if (fields.size() > MOST_HOSTS) {
      spec.get("hosts")
          .error(
              "too-many-hosts",
              "Kubernetes supports at most " + MOST_HOSTS + " nodes.",
              "Split the hosts over several clusters.");
      fields = fields.subList(0, MOST_HOSTS);
    }
    fields.forEach(host -> byName.putIfAbsent(LoginReader.word(host.get("name")), host));
    byName.remove("");
    groups = new RoleGroups(spec.get("roleGroups"), byName.keySet());
    fields.stream()
        .filter(host -> host.node().isObject())
        .forEach(host -> entries.add(read(host, logins, local)));
    orderControlPlanes();
  }

  List<Entry> entries() {
    return List.copyOf(entries);
  }

  RoleGroups groups() {
    return groups;
  }

  void reportRoles(Set<String> targeted) {
    groups.report(byName, targeted);
  }

  /** Control planes swap places among themselves, and every other host keeps its own. */
  private void orderControlPlanes() {
    List<String> order = List.copyOf(groups.of(RoleGroups.CONTROL_PLANE));
    Iterator<Entry> sorted =
        entries.stream()
            .filter(entry -> entry.host().has(Role.CONTROL_PLANE))
            .sorted(Comparator.comparingInt(entry -> order.indexOf(entry.host().name())))
            .toList()
            .iterator();
    entries.replaceAll(entry -> entry.host().has(Role.CONTROL_PLANE) ? sorted.next() : entry);
  }

  private Entry read(Field field, LoginReader logins, Set<String> local) {
    String name = LoginReader.word(field.get("name"));
    String target = LoginReader.word(field.get("address"));
    List<String> addresses = internalAddresses(field, target);
    String address = addresses.isEmpty() ? "" : addresses.getFirst();
    Map<String, String> labels = new LinkedHashMap<>();
    field.get("labels").entries().forEach((key, value) -> labels.put(key, value.text()));
    Host host =
        new Host(
            name,
            address,
            addresses.size() > 1 ? addresses.get(1) : "",
            architecture(field.get("arch")),
            groups.rolesOf(name),
            groups.groupsOf(name),
            labels,
            field.get("taints").items().stream().flatMap(HostsReader::taint).toList());
    return new Entry(
        host, logins.read(field, target.isEmpty() ? address : target, local.contains(name)), field);
  }

  private static List<String> internalAddresses(Field host, String target) {
    Field internal = host.get("internalAddress");
    List<String> addresses = NetworkReader.pair(internal);
    if (!addresses.isEmpty() || internal.isSet()) {
      return addresses;
    }
    // The checks judge what is meant as an IP address.
    if (Cidr.isAddress(target) || target.matches("[\\d./]+")) {
      return List.of(target);
    }
    if (target.matches("[\\d.]+:\\d+")) {
      host.get("address")
          .error("address-with-port", "The address has a port.", "Give that in the host's port.");
    } else if (!target.isEmpty()) {
      host.get("address")
          .error(
              "internal-address-missing",
              "'%s' is not an IP address, and a node needs one.".formatted(Words.shown(target)),
              "Add the host's IP address within the cluster as " + internal.path() + ".");
    }
    return List.of();
  }

  private static String architecture(Field arch) {
    return switch (arch.typed().strip().toLowerCase(Locale.ROOT)) {
      case "x86_64" -> "amd64";
      case "aarch64" -> "arm64";
      default -> arch.choice("", "amd64", "arm64");
    };
  }

  /** Takes a map as in a Node, or text as for kubectl. */
  private static Stream<Host.Taint> taint(Field taint) {
    if (taint.node().isObject()) {
      return Stream.of(
          new Host.Taint(
              taint.get("key").text(), taint.get("value").text(), taint.get("effect").text()));
    }
    Matcher parts = TAINT.matcher(taint.typed().strip());
    if (parts.matches()) {
      return Stream.of(
          new Host.Taint(parts.group(1), Objects.toString(parts.group(2), ""), parts.group(3)));
    }
    taint.error("wrong-type", "This is not a taint.", "Write it as key=value:NoSchedule.");
    return Stream.empty();
  }
}
