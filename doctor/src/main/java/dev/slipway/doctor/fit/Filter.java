package dev.slipway.doctor.fit;

import dev.slipway.kube.object.KubeObject;
import java.util.List;

/** One of the scheduler's filters, prepared for one pod. */
@FunctionalInterface
interface Filter {
  List<Obstacle> at(KubeObject node);
}
