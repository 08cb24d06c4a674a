package dev.slipway.hosts.kubekey;

import static java.util.Objects.requireNonNull;

import dev.slipway.cluster.spec.Cidr;
import dev.slipway.core.json.Json;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Presents the hosts and groups of a KubeKey 4 Inventory in the shape of v1alpha2. */
final class V4Inventory {
  private static final String LOCALHOST = "localhost";
  private static final Map<String, String> ROLES =
      Map.of(
          "kube_control_plane", RoleGroups.CONTROL_PLANE,
          "kube_worker", RoleGroups.WORKER,
          "image_registry", RoleGroups.REGISTRY);

  private final Field inventory;
  private final Map<String, Field> groups;
  private final Map<String, Field> hosts = new LinkedHashMap<>();
  private final Set<String> local = new HashSet<>();

  V4Inventory(Field root) {
    inventory = root.get("spec");
    groups = inventory.get("groups").entries();
  }

  /** Adds {@code hosts} and {@code roleGroups} to a spec, and returns the local hosts' names. */
  Set<String> graftOnto(Field spec) {
    inventory.get("hosts").entries().forEach(this::addHost);
    reportVariables(inventory.get("vars"));
    Field roleGroups = inventory.get("groups").withValue(Json.object());
    groups.forEach(
        (name, group) -> {
          reportVariables(group.get("vars"));
          List<Field> members = members(name);
          String lower = name.toLowerCase(Locale.ROOT);
          if (lower.equals("nfs") && !members.isEmpty()) {
            Unbuilt.lacks(group, "nfs", "NFS servers", "Remove the group.");
          } else if (!lower.equals("k8s_cluster") && !members.isEmpty()) {
            roleGroups.graft(ROLES.getOrDefault(lower, name), group.withItems(members));
          }
        });
    spec.graft("hosts", inventory.get("hosts").withItems(List.copyOf(hosts.values())))
        .graft("roleGroups", roleGroups);
    return local;
  }

  private static void reportVariables(Field variables) {
    Unbuilt.lacks(
        variables,
        "variables",
        "an Inventory's variables",
        "Move them to the hosts or the Config.");
  }

  private void addHost(String key, Field host) {
    Field connector = host.get("connector");
    Field address = connector.get("host");
    String type = connector.get("type").choice("", "ssh", "local");
    boolean isLocal =
        type.equals("local") || (type.isEmpty() && key.equals(LOCALHOST) && !address.isSet());
    String name = isLocal && key.equals(LOCALHOST) ? ThisMachine.name() : key;
    if (isLocal) {
      local.add(name);
    }
    String unsetAddress = isLocal ? ThisMachine.address() : key;
    boolean useGiven = address.isSet() && !(isLocal && !Cidr.isAddress(address.typed()));
    Field view =
        host.withValue(Json.object())
            .graft("name", host.withValue(Json.tree(name)))
            .graft("address", useGiven ? address : address.withValue(Json.tree(unsetAddress)))
            .graft("internalAddress", internalAddress(host))
            .graft("port", connector.get("port"))
            .graft("user", connector.get("user"))
            .graft("password", connector.get("password"))
            .graft("privateKeyPath", connector.get("private_key"))
            .graft("privateKey", connector.get("private_key_content"))
            .graft("privateKeyPassphrase", connector.get("private_key_passphrase"))
            .graft("bastion", connector.get("bastion"))
            .graft("arch", host.get("arch"))
            .graft("labels", host.get("labels"))
            .graft("taints", host.get("taints"));
    hosts.put(key, view);
  }

  private static Field internalAddress(Field host) {
    Field first = host.get("internal_ipv4");
    Field second = host.get("internal_ipv6");
    if (!second.isSet()) {
      return first;
    }
    return first.isSet() ? first.withValue(Json.tree(first.text() + "," + second.text())) : second;
  }

  /** A group's hosts, and those of the groups within it. */
  private List<Field> members(String name) {
    List<Field> members = new ArrayList<>();
    Set<String> seen = new HashSet<>(Set.of(name));
    Deque<String> open = new ArrayDeque<>(seen);
    while (!open.isEmpty()) {
      Field group = requireNonNull(groups.get(open.remove()));
      group.get("hosts").items().stream().map(this::member).forEach(members::add);
      for (Field inner : group.get("groups").items()) {
        String innerName = inner.text();
        if (!groups.containsKey(innerName) && !ROLES.containsKey(innerName)) {
          inner.error(
              "unknown-group",
              "No group is named " + Words.shown(innerName) + ".",
              Words.didYouMean(innerName, groups.keySet()) + "Name one of spec.groups.");
        } else if (groups.containsKey(innerName) && seen.add(innerName)) {
          open.add(innerName);
        }
      }
    }
    return members;
  }

  /** Groups may name localhost without declaring it. */
  private Field member(Field item) {
    if (!item.typed().equals(LOCALHOST)) {
      return item;
    }
    if (!hosts.containsKey(LOCALHOST)) {
      addHost(LOCALHOST, item.withValue(Json.object()));
    }
    return item.withValue(requireNonNull(hosts.get(LOCALHOST)).get("name").node());
  }
}
