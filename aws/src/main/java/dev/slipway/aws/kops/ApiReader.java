package dev.slipway.aws.kops;

import dev.slipway.aws.spec.Access;
import dev.slipway.aws.spec.Api;
import dev.slipway.aws.spec.Bastion;
import dev.slipway.aws.spec.Subnet;
import dev.slipway.aws.spec.Vpc;
import dev.slipway.core.yaml.Field;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads the ways into the cluster: the API's balancer and name, the bastion, and who may use them.
 */
final class ApiReader {
  private static final String NAME = "(?=.{1,253}$)[a-z0-9]([a-z0-9.-]*[a-z0-9])?";

  private final Field spec;
  private final Vpc vpc;

  ApiReader(Field spec, Vpc vpc) {
    this.spec = spec;
    this.vpc = vpc;
  }

  /**
   * @param privateControlPlanes whether no control plane is in a public subnet
   */
  Api api(String cluster, boolean privateControlPlanes) {
    Field topology = spec.get("topology");
    for (String key : List.of("masters", "nodes")) {
      Field old = topology.get(key);
      if (old.choice("public", "public", "private").equals("private")
          && vpc.subnets().stream().allMatch(Subnet::isPublic)) {
        old.error(
            "topology-mismatch",
            "The topology is private, but no subnet is, and only the subnets' types count.",
            "Give the instances subnets of the type Private, or remove this.");
      }
    }
    Api.Dns dns = dns(cluster);
    Field publicName = spec.get("masterPublicName");
    String name = Forms.matching(publicName, NAME, "a DNS name", "api.example.com");
    String zone =
        Forms.matching(
                spec.get("dnsZone"), "[\\w.-]{1,254}", "a hosted zone's name or id", "example.com")
            .replaceFirst("\\.$", "");
    if (dns == Api.Dns.NONE && !zone.isEmpty()) {
      Unbuilt.warn(spec.get("dnsZone"), "the cluster has no DNS records");
    }
    name = name.isEmpty() ? "api." + cluster : name;
    if (dns != Api.Dns.NONE && name.equals("api." + cluster) && !Api.isInZone(name, zone)) {
      Unbuilt.translate(
          spec.get("dnsZone"),
          "The zone cannot hold %1$s, so the API's record is %1$s.%2$s.".formatted(name, zone),
          "Set masterPublicName to a name in the zone.");
      name += "." + zone.toLowerCase(Locale.ROOT);
    }
    Api.Balancer balancer = balancer(privateControlPlanes);
    return dns == Api.Dns.NONE
        ? new Api(balancer, dns, "", "")
        : new Api(balancer, dns, name, zone);
  }

  private Api.Dns dns(String cluster) {
    Field field = spec.get("topology").get("dns").get("type");
    Api.Dns dns =
        Api.Dns.valueOf(
            field.choice("Public", "Public", "Private", "None").toUpperCase(Locale.ROOT));
    if (cluster.endsWith(".k8s.local") && dns != Api.Dns.NONE) {
      Unbuilt.translate(
          field,
          "A name that ends in .k8s.local asks for gossip DNS. The cluster gets no DNS instead, and is reached by its balancer's name.",
          "Set topology.dns.type to None.");
      return Api.Dns.NONE;
    }
    return dns;
  }

  private Api.Balancer balancer(boolean privateControlPlanes) {
    Field field = spec.get("api").get("loadBalancer");
    Field direct = spec.get("api").get("dns");
    Table.read("balancer", field);
    Field kind = field.get("class");
    if (!field.isSet()) {
      Unbuilt.translate(
          direct,
          "The file asks for no balancer in front of the API. It gets a network load balancer, which AWS charges for, since nodes need an address that outlives a control plane.",
          "Set api.loadBalancer to {class: Network, type: %s}."
              .formatted(privateControlPlanes ? "Internal" : "Public"));
    } else if (kind.choice("Classic", "Classic", "Network").equals("Classic")) {
      Unbuilt.translate(
          kind,
          "The API's Classic load balancer is built as a network load balancer.",
          "Set " + kind.path() + " to Network.");
    }
    if (field.isSet()) {
      Unbuilt.warnIfSet(direct, "the API's record names its balancer");
    }
    boolean internal = field.isSet() ? isInternal(field) : privateControlPlanes;
    List<Api.Placement> named =
        field.get("subnets").items().stream().map(ApiReader::placement).toList();
    Field log = field.get("accessLog");
    Unbuilt.warnIfSet(log.get("interval"), "it was for a Classic load balancer");
    if (log.get("bucket").isSet()) {
      log.warning(
          "access-log-empty",
          "A network load balancer logs only TLS listeners, and the API's is TCP, so the log will be empty.",
          "Use the API server's audit log instead.");
    } else {
      Unbuilt.warnIfSet(log.get("bucketPrefix"), "no bucket is named");
    }
    return new Api.Balancer(
        internal,
        named.isEmpty()
            ? oneInEachZone(internal).stream().map(name -> new Api.Placement(name, "", "")).toList()
            : named,
        field.get("crossZoneLoadBalancing").bool().orElse(true),
        Forms.id(field.get("securityGroupOverride"), "sg"),
        Forms.ids(field.get("additionalSecurityGroups"), "sg"),
        log.get("bucket").text(),
        log.get("bucketPrefix").text());
  }

  private static Api.Placement placement(Field subnet) {
    return new Api.Placement(
        Forms.required(subnet.get("name"), "us-east-1a").text(),
        Forms.id(subnet.get("allocationId"), "eipalloc"),
        Forms.matching(
            subnet.get("privateIPv4Address"),
            "\\d{1,3}(\\.\\d{1,3}){3}",
            "an IPv4 address",
            "172.20.32.10"));
  }

  private static boolean isInternal(Field balancer) {
    return balancer.get("type").choice("Public", "Public", "Internal").equals("Internal");
  }

  /** Private subnets suit an internal balancer best, and utility subnets a public one. */
  private List<String> oneInEachZone(boolean internal) {
    Subnet.Type best = internal ? Subnet.Type.PRIVATE : Subnet.Type.UTILITY;
    Map<String, String> byZone = new TreeMap<>();
    vpc.subnets().stream()
        .filter(subnet -> internal || subnet.isPublic())
        .sorted(
            Comparator.comparing((Subnet subnet) -> subnet.type() != best)
                .thenComparing(Subnet::name))
        .forEach(
            subnet ->
                byZone.putIfAbsent(
                    subnet.zone().isEmpty() ? subnet.id() : subnet.zone(), subnet.name()));
    return List.copyOf(byZone.values());
  }

  @Nullable Bastion bastion(boolean hasGroup, Api.Dns dns) {
    Field field = spec.get("topology").get("bastion");
    Field name = field.get("bastionPublicName");
    Field balancer = field.get("loadBalancer");
    Unbuilt.warnIfSet(field.get("idleTimeoutSeconds"), "it was for a Classic load balancer");
    if (name.isSet() && dns == Api.Dns.NONE) {
      Unbuilt.warn(name, "the cluster has no DNS records");
    }
    boolean internal = isInternal(balancer);
    Bastion bastion =
        new Bastion(
            dns == Api.Dns.NONE
                ? ""
                : Forms.matching(name, NAME, "a DNS name", "bastion.example.com"),
            internal,
            oneInEachZone(internal),
            Forms.ids(balancer.get("additionalSecurityGroups"), "sg"));
    if (!hasGroup && field.isSet()) {
      Unbuilt.warn(field, "no InstanceGroup has the role Bastion");
    }
    return hasGroup ? bastion : null;
  }

  Access access(String sshPublicKey) {
    Field keyName = spec.get("sshKeyName");
    String ports =
        Forms.matching(
            spec.get("kubeAPIServer").get("serviceNodePortRange"),
            "\\d{1,5}-\\d{1,5}",
            "a range of ports",
            "30000-32767");
    // As in kOps, a name that is there but empty asks for no key at all.
    boolean named = keyName.node().isString();
    if (named && !sshPublicKey.isEmpty()) {
      keyName.warning(
          "field-ignored",
          "The cluster's SSHCredential has no effect, since sshKeyName is set.",
          "Remove one of the two.");
    }
    return new Access(
        sources(spec.get("kubernetesApiAccess")),
        sources(spec.get("sshAccess")),
        sources(spec.get("nodePortAccess")),
        ports.isEmpty() ? "30000-32767" : ports,
        keyName.text(),
        named ? "" : sshPublicKey);
  }

  private static List<String> sources(Field list) {
    return Forms.each(
        list,
        source -> source.typed().startsWith("pl-") ? Forms.id(source, "pl") : Forms.range(source));
  }
}
