package dev.slipway.cli.kops;

import dev.slipway.aws.kept.Manifest;
import dev.slipway.aws.spec.Machine;
import dev.slipway.core.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The options of {@code create cluster} that shape the cluster, and the manifests that they come
 * to.
 */
final class Sketch {
  static final String USUAL_TYPE = "t3.medium";
  private static final int MOST_CONTROL_PLANES = 9;

  enum Topology {
    PUBLIC,
    PRIVATE
  }

  /** What the options say of one role's instances. */
  private record Machines(
      String role,
      String type,
      int volumeSize,
      String volumeType,
      String tenancy,
      String image,
      List<String> securityGroups) {}

  @Option(
      names = "--zones",
      split = ",",
      paramLabel = "ZONE",
      description = "The zones of the workers.")
  List<String> zones = new ArrayList<>();

  @Option(
      names = {"--control-plane-zones", "--master-zones"},
      split = ",",
      paramLabel = "ZONE",
      description = "The zones of the control planes.")
  List<String> controlPlaneZones = new ArrayList<>();

  @Option(
      names = {"--control-plane-count", "--master-count"},
      paramLabel = "N",
      description = "An odd number; one for each of their zones by default.")
  int controlPlaneCount;

  @Option(
      names = "--node-count",
      paramLabel = "N",
      description = "Workers in all; one for each zone by default.")
  @Nullable Integer nodeCount;

  @Option(names = "--node-size", paramLabel = "TYPE", description = "The workers' instance type.")
  String nodeType = USUAL_TYPE;

  @Option(
      names = {"--control-plane-size", "--master-size"},
      paramLabel = "TYPE",
      description = "The control planes' instance type.")
  String controlPlaneType = USUAL_TYPE;

  @Option(
      names = "--node-volume-size",
      paramLabel = "GB",
      description = "The workers' root volume.")
  int nodeVolume;

  @Option(
      names = {"--control-plane-volume-size", "--master-volume-size"},
      paramLabel = "GB",
      description = "The control planes' root volume.")
  int controlPlaneVolume;

  @Option(
      names = "--image",
      paramLabel = "IMAGE",
      description = "The image of all instances; the newest Ubuntu 24.04 by default.")
  String image = "";

  @Option(names = "--node-volume-type", paramLabel = "TYPE", description = "gp3 by default.")
  String nodeVolumeType = "";

  @Option(
      names = "--control-plane-volume-type",
      paramLabel = "TYPE",
      description = "gp3 by default.")
  String controlPlaneVolumeType = "";

  @Option(names = "--etcd-storage-type", paramLabel = "TYPE", description = "gp3 by default.")
  String etcdVolumeType = "";

  @Option(names = "--node-tenancy", paramLabel = "KIND", description = "default or dedicated.")
  String nodeTenancy = "";

  @Option(
      names = {"--control-plane-tenancy", "--master-tenancy"},
      paramLabel = "KIND",
      description = "default or dedicated.")
  String controlPlaneTenancy = "";

  @Option(names = "--bastion-image", paramLabel = "IMAGE", description = "The bastion's image.")
  String bastionImage = "";

  @Option(names = "--node-image", paramLabel = "IMAGE", description = "The workers' image.")
  String nodeImage = "";

  @Option(
      names = {"--control-plane-image", "--master-image"},
      paramLabel = "IMAGE",
      description = "The control planes' image.")
  String controlPlaneImage = "";

  @Option(
      names = "--node-security-groups",
      split = ",",
      paramLabel = "ID",
      description = "More security groups for workers.")
  List<String> nodeGroups = new ArrayList<>();

  @Option(
      names = {"--control-plane-security-groups", "--master-security-groups"},
      split = ",",
      paramLabel = "ID",
      description = "More security groups for control planes.")
  List<String> controlPlaneGroups = new ArrayList<>();

  @Option(
      names = "--associate-public-ip",
      arity = "0..1",
      paramLabel = "BOOL",
      description = "Whether instances in public subnets get a public address.")
  @Nullable Boolean publicAddress;

  @Option(
      names = {"-t", "--topology"},
      paramLabel = "KIND",
      description = "public (the default) or private.")
  Topology topology = Topology.PUBLIC;

  @Option(names = "--bastion", description = "Add a bastion, in a private topology.")
  boolean bastion;

  @Option(
      names = "--subnets",
      split = ",",
      paramLabel = "ID",
      description = "Subnets that exist, in the order of the zones.")
  List<String> subnets = new ArrayList<>();

  @Option(
      names = "--utility-subnets",
      split = ",",
      paramLabel = "ID",
      description = "Utility subnets that exist, in the order of the zones.")
  List<String> utilitySubnets = new ArrayList<>();

  @Mixin ClusterFields fields = new ClusterFields();

  /** What is wrong with the options, where no field of a manifest would tell. */
  Optional<String> fault() {
    if (zones.isEmpty()) {
      return Optional.of("--zones is needed, as in --zones us-east-1a");
    }
    if (controlPlaneCount < 0
        || controlPlaneCount > MOST_CONTROL_PLANES
        || (nodeCount != null && nodeCount < 0)) {
      return Optional.of(
          "--control-plane-count is from 1 to "
              + MOST_CONTROL_PLANES
              + ", and --node-count from 0 up");
    }
    if (controlPlaneCount != 0 && controlPlaneCount < controlPlaneZones.size()) {
      return Optional.of("--control-plane-count is less than the number of --control-plane-zones");
    }
    if (topology == Topology.PUBLIC && (bastion || !utilitySubnets.isEmpty())) {
      return Optional.of("--bastion and --utility-subnets are for --topology private");
    }
    return Stream.of(subnets, utilitySubnets)
            .anyMatch(ids -> !ids.isEmpty() && ids.size() != allZones().size())
        ? Optional.of("--subnets and --utility-subnets take one subnet for each zone")
        : Optional.empty();
  }

  List<Manifest> manifests(String name, String configBase) {
    List<Manifest> manifests = new ArrayList<>();
    ObjectNode spec = fields.spec(name, configBase, topology == Topology.PRIVATE && bastion);
    addSubnets(spec.putArray("subnets"));
    ArrayNode members =
        spec.putArray("etcdClusters").addObject().put("name", "main").putArray("etcdMembers");
    List<String> homes =
        (controlPlaneZones.isEmpty() ? zones : controlPlaneZones).stream().distinct().toList();
    int count = controlPlaneCount > 0 ? controlPlaneCount : Math.max(1, controlPlaneZones.size());
    Machines controlPlanes =
        new Machines(
            "ControlPlane",
            controlPlaneType,
            controlPlaneVolume,
            controlPlaneVolumeType,
            controlPlaneTenancy,
            controlPlaneImage,
            controlPlaneGroups);
    for (int i = 0; i < count; i++) {
      String zone = homes.get(i % homes.size());
      String place = zone + (count > homes.size() ? "-" + (i / homes.size() + 1) : "");
      manifests.add(group("control-plane-" + place, name, controlPlanes, 1, List.of(zone)));
      ObjectNode member =
          members
              .addObject()
              .put("name", place.replaceFirst("^[a-z-]+\\d+-?", ""))
              .put("instanceGroup", "control-plane-" + place);
      ClusterFields.putUnlessEmpty(member, "volumeType", etcdVolumeType);
    }
    List<String> workerZones = zones.stream().distinct().toList();
    int workers = nodeCount == null ? workerZones.size() : nodeCount;
    for (int i = 0; i < workerZones.size(); i++) {
      int size = workers / workerZones.size() + (i < workers % workerZones.size() ? 1 : 0);
      manifests.add(
          group(
              "nodes-" + workerZones.get(i),
              name,
              new Machines(
                  "Node", nodeType, nodeVolume, nodeVolumeType, nodeTenancy, nodeImage, nodeGroups),
              size,
              List.of(workerZones.get(i))));
    }
    if (bastion) {
      manifests.add(
          group(
              "bastions",
              name,
              new Machines("Bastion", "t3.micro", 0, "", "", bastionImage, List.of()),
              1,
              allZones()));
    }
    manifests.add(Manifest.of("Cluster", name, name, spec));
    return manifests;
  }

  private List<String> allZones() {
    return Stream.concat(zones.stream(), controlPlaneZones.stream()).distinct().toList();
  }

  private void addSubnets(ArrayNode list) {
    addSubnets(list, "", topology == Topology.PRIVATE ? "Private" : "Public", subnets);
    if (topology == Topology.PRIVATE) {
      addSubnets(list, "utility-", "Utility", utilitySubnets);
    }
  }

  private void addSubnets(ArrayNode list, String prefix, String type, List<String> ids) {
    for (int i = 0; i < allZones().size(); i++) {
      ObjectNode subnet =
          list.addObject()
              .put("name", prefix + allZones().get(i))
              .put("zone", allZones().get(i))
              .put("type", type);
      if (!ids.isEmpty()) {
        subnet.put("id", ids.get(i));
      }
    }
  }

  private Manifest group(
      String name, String cluster, Machines machines, int size, List<String> homes) {
    ObjectNode spec =
        Json.object()
            .put("role", machines.role)
            .put("machineType", machines.type)
            .put("minSize", size)
            .put("maxSize", size)
            .set("subnets", Json.tree(homes));
    spec.put(
        "image",
        Stream.of(machines.image, image)
            .filter(it -> !it.isEmpty())
            .findFirst()
            .orElse(Machine.usualImage(Machine.archOf(machines.type))));
    if (machines.volumeSize != 0) {
      spec.put("rootVolumeSize", machines.volumeSize);
    }
    ClusterFields.putUnlessEmpty(spec, "rootVolumeType", machines.volumeType);
    ClusterFields.putUnlessEmpty(spec, "tenancy", machines.tenancy);
    if (publicAddress != null) {
      spec.put("associatePublicIp", publicAddress);
    }
    machines.securityGroups.forEach(
        id -> spec.withArrayProperty("additionalSecurityGroups").add(id));
    return Manifest.of("InstanceGroup", name, cluster, spec);
  }
}
