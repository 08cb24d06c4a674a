package dev.slipway.cli.components;

import dev.slipway.components.engine.Choices;
import dev.slipway.kube.client.KubeClient;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the commands that plan or change components, as a mixin. */
public final class ComponentOptions {
  @Mixin KubeconfigOptions cluster = new KubeconfigOptions();

  @Option(
      names = "--take-over",
      split = ",",
      paramLabel = "COMPONENT",
      description = "Let it replace what KubeSphere or another tool installed.")
  Set<String> takeOver = new TreeSet<>();

  @Option(
      names = "--delete-volumes",
      description = "Also delete the volumes of components that are off, with their data.")
  boolean deleteVolumes;

  @Option(
      names = "--delete-crds",
      description = "Also delete their CRDs, with all objects of those kinds.")
  boolean deleteCrds;

  @Option(
      names = "--image",
      paramLabel = "REF",
      description = "Also install the operator, from this image of `slipway image push`.")
  String image = "";

  public boolean namesCluster() {
    return cluster.given();
  }

  /** To the cluster that the options name, or else the environment. */
  public KubeClient connect(Map<String, String> environment) {
    return cluster.connect(environment);
  }

  Choices choices(Set<String> accepted, boolean nodesMayChange) {
    return new Choices(takeOver, deleteVolumes, deleteCrds, nodesMayChange, accepted);
  }
}
