package dev.slipway.components.engine;

import dev.slipway.core.plan.StepContext;
import dev.slipway.kube.object.KubeObject;
import java.util.List;

/** The context of a step whose waits the doctor explains. */
interface Watched extends StepContext {
  /** From now on, only what harms these objects can end a wait. */
  void focus(List<KubeObject> objects);
}
