package dev.slipway.aws.addons;

import static java.util.Objects.requireNonNull;

import dev.slipway.cluster.spec.Version;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The versions of charts and images, by the Kubernetes minor release from which each is used. */
final class Pins {
  static final String CLOUD_CONTROLLER_CHART = "0.0.11";
  static final String AUTOSCALER_CHART = "9.59.0";
  static final String TERMINATION_CHART = "0.27.6";

  private static final Map<Integer, String> EBS = Map.of(0, "2.45.1", 31, "2.64.0");
  private static final Map<Integer, String> CERT_MANAGER =
      Map.of(0, "v1.12.17", 29, "v1.18.6", 32, "v1.20.3");

  /** These two are released for each minor: its last patch, from 1.24 on. */
  private static final List<Integer> CLOUD_CONTROLLER =
      List.of(20, 16, 14, 10, 11, 10, 10, 9, 8, 4, 3, 2, 1);

  private static final List<Integer> AUTOSCALER = List.of(3, 3, 8, 8, 7, 5, 7, 5, 7, 6, 5, 2, 1);
  private static final int FIRST_MINOR = 24;

  private final int minor;

  Pins(Version kubernetes) {
    minor = kubernetes.minor();
  }

  String ebsChart() {
    return floor(EBS);
  }

  String certManagerChart() {
    return floor(CERT_MANAGER);
  }

  String cloudControllerImage() {
    return matching(CLOUD_CONTROLLER);
  }

  String autoscalerImage() {
    return matching(AUTOSCALER);
  }

  private String floor(Map<Integer, String> versions) {
    return requireNonNull(new TreeMap<>(versions).floorEntry(minor)).getValue();
  }

  private String matching(List<Integer> patches) {
    int index = Math.clamp(minor - FIRST_MINOR, 0, patches.size() - 1);
    return "v1." + (FIRST_MINOR + index) + "." + patches.get(index);
  }
}
