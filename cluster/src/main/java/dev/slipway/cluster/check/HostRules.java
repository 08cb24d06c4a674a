package dev.slipway.cluster.check;

import dev.slipway.cluster.spec.Cidr;
import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Host;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Names, addresses, labels and taints of the hosts. */
final class HostRules {
  private static final List<String> EFFECTS =
      List.of("NoSchedule", "PreferNoSchedule", "NoExecute");
  private static final String LABEL_FORM =
      "Use at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end. A key may have a DNS name and a '/' in front.";

  private final Review review;
  private final Set<String> names = new HashSet<>();
  private final Map<Cidr, String> owners = new HashMap<>();

  HostRules(Review review) {
    this.review = review;
  }

  void check() {
    ClusterSpec spec = review.spec();
    if (!Syntax.isDnsName(spec.name())) {
      review.error(
          "metadata.name",
          "cluster-name-invalid",
          "'%s' cannot be a cluster's name.".formatted(spec.name()),
          "Use " + Syntax.DNS_NAME_FORM + ".");
    }
    if (spec.hosts().isEmpty()) {
      review.error(
          "hosts",
          "hosts-missing",
          "The cluster has no hosts.",
          "List each machine under hosts, with its name and address.");
    }
    Review.each("hosts", spec.hosts(), this::host);
  }

  private void host(String path, Host host) {
    name(path + ".name", host.name());
    String internal = path + ".internalAddress";
    String addressPath = review.spec().origins().isSet(internal) ? internal : path + ".address";
    address(addressPath, host, host.address());
    if (!host.address6().isEmpty()) {
      secondAddress(addressPath, host);
    }
    new TreeMap<>(host.labels())
        .forEach((key, value) -> label(path + ".labels." + key, "label", key, value));
    Set<List<String>> seen = new HashSet<>();
    Review.each(path + ".taints", host.taints(), (at, taint) -> taint(at, taint, seen));
  }

  private void name(String path, String name) {
    if (!Syntax.isDnsName(name)
        || name.length() > Syntax.LONGEST_LABEL
        || name.equals("localhost")) {
      review.error(
          path,
          "host-name-invalid",
          "'%s' cannot be a node's name.".formatted(name),
          "Use at most 63 " + Syntax.DNS_NAME_FORM + ", and not localhost.");
    } else if (!names.add(name)) {
      review.error(
          path,
          "host-name-duplicate",
          "Two hosts are named " + name + ".",
          "Give each host a name of its own. One host can be in several role groups.");
    }
  }

  private void secondAddress(String path, Host host) {
    if (Cidr.isIpv6Address(host.address()) || !Cidr.isIpv6Address(host.address6())) {
      review.error(
          path,
          "host-address-invalid",
          "The two addresses of %s are not an IPv4 and an IPv6 one.".formatted(host.name()),
          "Write them like 192.0.2.11,2001:db8::11.");
    } else {
      address(path, host, host.address6());
    }
  }

  private void address(String path, Host host, String text) {
    Cidr address = Cidr.ofAddress(text).orElse(null);
    String fix = "Set internalAddress to the IP address at which the other hosts reach it.";
    if (address == null) {
      review.error(
          path,
          "host-address-invalid",
          text.isEmpty()
              ? host.name() + " has no address."
              : "The address of %s, '%s', is not an IP address.".formatted(host.name(), text),
          fix);
    } else if (Syntax.isSpecial(address)) {
      review.error(
          path,
          "host-address-unusable",
          "The address of %s, %s, is a loopback, link-local, multicast or unspecified one, which no node can have."
              .formatted(host.name(), text),
          fix);
    } else {
      String owner = owners.putIfAbsent(address, host.name());
      if (owner != null) {
        review.error(
            path,
            "host-address-duplicate",
            "%s has the address %s, which %s already has.".formatted(host.name(), text, owner),
            "Give each host its own address. If both are one machine, list it once and name it in several role groups.");
      }
    }
  }

  private void label(String path, String what, String key, String value) {
    if (!Syntax.isLabelKey(key)) {
      review.error(
          path, what + "-invalid", "'%s' cannot be a %s's key.".formatted(key, what), LABEL_FORM);
    } else if (!Syntax.isLabelValue(value)) {
      review.error(
          path,
          what + "-invalid",
          "'%s' cannot be the value of the %s %s.".formatted(value, what, key),
          LABEL_FORM);
    }
  }

  private void taint(String path, Host.Taint taint, Set<List<String>> seen) {
    label(path, "taint", taint.key(), taint.value());
    if (!EFFECTS.contains(taint.effect())) {
      review.error(
          path,
          "taint-invalid",
          "'%s' is not a taint's effect.".formatted(taint.effect()),
          "Use one of " + String.join(", ", EFFECTS) + ".");
    } else if (!seen.add(List.of(taint.key(), taint.effect()))) {
      review.error(
          path,
          "taint-duplicate",
          "The host has the taint %s:%s twice.".formatted(taint.key(), taint.effect()),
          "Remove one of the two.");
    }
  }
}
