package dev.slipway.doctor.fit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import tools.jackson.databind.node.ObjectNode;

class FitTest {
  @Property(tries = 100, seed = "1")
  void theOrderOfNodesAndPodsDoesNotMatter(@ForAll long seed) {
    Dice dice = new Dice(seed);
    List<KubeObject> nodes = dice.nodes();
    Fit fit = new Fit(nodes, List.of(), _ -> Optional.empty());
    List<KubeObject> placed = new ArrayList<>();
    for (KubeObject pod : dice.pods(8)) {
      Judgement judgement = fit.judge(pod);
      assertThat(
              new Fit(nodes.reversed(), placed.reversed(), _ -> Optional.empty())
                  .judge(pod)
                  .fitting())
          .isEqualTo(judgement.fitting());
      assertThat(judgement.fitting().size() + judgement.deepest().size()).isEqualTo(nodes.size());
      judgement.fitting().stream()
          .findFirst()
          .ifPresent(
              node -> {
                fit.place(pod, node);
                ObjectNode bound = pod.copy();
                bound.withObject("/spec").put("nodeName", node);
                placed.add(new KubeObject(bound));
              });
    }
  }
}
