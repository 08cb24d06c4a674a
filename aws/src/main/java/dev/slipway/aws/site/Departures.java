package dev.slipway.aws.site;

import dev.slipway.aws.cloud.CloudPlan;
import dev.slipway.aws.roll.Census;
import dev.slipway.aws.roll.RollOptions;
import dev.slipway.aws.roll.Vigil;
import dev.slipway.aws.roll.Wholeness;
import dev.slipway.aws.roll.Withdrawal;
import dev.slipway.aws.spec.Names;
import dev.slipway.core.plan.Step;
import dev.slipway.core.plan.StepContext;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Drains the nodes of groups that the file no longer has, before their instances end. */
record Departures(Grounds grounds, Lookout lookout, Census census) {
  private static final Duration DEADLINE = RollOptions.USUAL.drainTimeout();

  /** The plan's steps, with a drain before each removal of a group if the cluster answers. */
  List<Step> around(CloudPlan cloud) {
    Map<String, String> groups = new HashMap<>();
    cloud.removedGroups().forEach((group, step) -> groups.put(step, group));
    List<Step> steps = new ArrayList<>();
    for (Step step : cloud.steps()) {
      String group = groups.get(step.id());
      if (group == null || !census.answers()) {
        steps.add(step);
      } else {
        Step drain =
            Step.of(
                "drain/" + group,
                group,
                "Drain the nodes of " + group,
                context -> drain(group, context));
        steps.add(drain.after(step.needs()));
        steps.add(step.after(drain.id()));
      }
    }
    return steps;
  }

  private void drain(String group, StepContext step) throws InterruptedException {
    KubeClient api = lookout.api();
    List<KubeObject> nodes =
        api.list(Resource.NODES, Query.ALL.labelled(Names.GROUP_TAG + "=" + group));
    Set<String> added =
        census.groups().stream()
            .filter(it -> !it.exists())
            .map(Census.Group::name)
            .collect(Collectors.toSet());
    new Vigil(lookout, new Wholeness(Wholeness.Depth.READY, added, Set.of()), Set.of())
        .await(step, "the new groups to be Ready", DEADLINE, 1);
    new Withdrawal(api, DEADLINE, grounds.audience().accepted()).run(nodes, step);
  }
}
