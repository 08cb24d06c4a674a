package dev.slipway.hosts.preflight;

import dev.slipway.cluster.spec.Cidr;
import dev.slipway.cluster.spec.Version;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a host is like, as read at one moment. Text that could not be read is "".
 *
 * @param clockOffset the least by which its clock is ahead of ours; negative if it is behind
 * @param authorityPem the cluster CA that it carries, or ""; so is that of etcd
 */
public record HostFacts(
    OperatingSystem os,
    Kernel kernel,
    Machine machine,
    Duration clockOffset,
    Networking network,
    Software software,
    String authorityPem,
    String etcdAuthorityPem) {

  /**
   * The distribution, as {@code /etc/os-release} names it.
   *
   * @param version "" for a rolling release
   */
  public record OperatingSystem(
      String id, String version, Family family, boolean systemd, SeLinux seLinux) {}

  public enum Family {
    DEBIAN,
    RED_HAT,
    OTHER
  }

  public enum SeLinux {
    OFF,
    PERMISSIVE,
    ENFORCING
  }

  /**
   * The running kernel.
   *
   * @param cgroups 1 or 2; a hybrid layout counts as 1
   */
  public record Kernel(
      String release,
      int cgroups,
      Set<String> controllers,
      Map<Feature, Feature.State> features,
      boolean forwards,
      boolean resizesConntrack) {
    public Feature.State state(Feature feature) {
      return features.getOrDefault(feature, Feature.State.UNKNOWN);
    }
  }

  /**
   * The hardware, real or not.
   *
   * @param arch {@code amd64}, {@code arm64}, or the kernel's name for another
   * @param memory in bytes
   * @param disks by the folders that the cluster fills
   */
  public record Machine(
      String arch,
      int cpus,
      long memory,
      List<String> swaps,
      Map<String, Disk> disks,
      String machineId,
      String productUuid,
      String bootId) {}

  /** A file system, with its sizes in bytes. */
  public record Disk(String mount, long size, long free) {}

  /**
   * How the host meets the network.
   *
   * @param firewalls the names of the active ones' services
   */
  public record Networking(
      List<Address> addresses, List<Listener> listeners, List<String> firewalls) {
    /** Finds an address of this host, however it is spelled. */
    public Optional<Address> find(String ip) {
      return addresses.stream()
          .filter(own -> Cidr.ofAddress(own.ip()).equals(Cidr.ofAddress(ip)))
          .findFirst();
    }
  }

  public record Address(String device, String ip, Cidr network) {}

  /**
   * A port that is in use.
   *
   * @param protocol {@code tcp} or {@code udp}
   * @param program cut to 15 characters; "" for the kernel itself
   */
  public record Listener(String protocol, String address, int port, String program) {}

  /**
   * What is installed.
   *
   * @param tools those on the path, of the ones that matter
   * @param versions of the cluster's programs in /usr/local/bin
   * @param foreign paths of container runtimes and kubelets that Slipway did not install
   * @param clusterFiles paths that only a member of some cluster has
   * @param touched whether Slipway has begun work on this host
   */
  public record Software(
      Set<String> tools,
      Map<String, Version> versions,
      List<String> foreign,
      List<String> clusterFiles,
      List<String> cniFiles,
      boolean etcdData,
      boolean touched) {
    public Optional<String> packageManager() {
      return Stream.of("apt-get", "dnf", "yum").filter(tools::contains).findFirst();
    }
  }

  public String arch() {
    return machine.arch();
  }

  public Optional<Version> kubelet() {
    return installed("kubelet");
  }

  public Optional<Version> containerd() {
    return installed("containerd");
  }

  public Optional<Version> runc() {
    return installed("runc");
  }

  public Optional<Version> etcd() {
    return installed("etcd");
  }

  private Optional<Version> installed(String program) {
    return Optional.ofNullable(software.versions().get(program));
  }

  /** The name that downloads and images use for what the kernel calls this. */
  static String archOf(String machine) {
    return switch (machine) {
      case "x86_64" -> "amd64";
      case "aarch64" -> "arm64";
      default -> machine;
    };
  }
}
