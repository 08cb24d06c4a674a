package dev.slipway.aws.spec;

import java.util.List;

/**
 * Every key of a cluster in the state store, and who may touch it. The folder lies beside kOps's,
 * which kOps could not delete with strange files in it.
 */
public record Layout(String cluster) {
  /** The folder of all clusters. No cluster of kOps can have this name. */
  public static final String CLUSTERS = "_slipway/";

  public String root() {
    return CLUSTERS + cluster + "/";
  }

  /** Where kOps keeps a cluster of this name. It is only ever read. */
  public String kopsRoot() {
    return cluster + "/";
  }

  public String lock() {
    return root() + "lock.json";
  }

  /** The user's manifests, as the {@code kops} commands keep them. */
  public String manifests() {
    return root() + "manifests.json";
  }

  /** The folder of the authorities and their keys. */
  public String pki() {
    return root() + "pki/";
  }

  /** The folder of a role's boot files, which are named by their hash. */
  public String boot(GroupRole role) {
    return root() + "boot/" + role.word() + "/";
  }

  /** The folder of what control planes publish for workers, such as the join token. */
  public String join() {
    return root() + "join/";
  }

  /** The folder of the reports of all instances. */
  public String status() {
    return root() + "status/";
  }

  public String status(GroupRole role) {
    return status() + role.word() + "/";
  }

  /** The folder of what control planes record about etcd, such as that it was founded. */
  public String etcd() {
    return root() + "etcd/";
  }

  public String snapshots() {
    return root() + "snapshots/";
  }

  /** The folders that instances of the role may read. */
  public List<String> readable(GroupRole role) {
    return switch (role) {
      case CONTROL_PLANE ->
          List.of(boot(role), boot(GroupRole.NODE), pki(), join(), etcd(), snapshots());
      case NODE -> List.of(boot(role), join());
      case BASTION -> List.of();
    };
  }

  /** The folders in which instances of the role may write and delete. */
  public List<String> writable(GroupRole role) {
    return switch (role) {
      case CONTROL_PLANE -> List.of(status(role), join(), etcd(), snapshots());
      case NODE -> List.of(status(role));
      case BASTION -> List.of();
    };
  }
}
