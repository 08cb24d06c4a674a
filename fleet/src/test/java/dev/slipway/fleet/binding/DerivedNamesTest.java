package dev.slipway.fleet.binding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.work.Binding;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class DerivedNamesTest {
  private static final String VALID =
      "[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*";

  @Test
  void usualNamesAreKarmadas() {
    Ref nginx = new Ref("apps", "Deployment", "default", "nginx");

    assertThat(DerivedNames.binding(nginx)).isEqualTo("nginx-deployment");
    assertThat(DerivedNames.work(binding(nginx, "nginx-deployment"))).isEqualTo("nginx-687f7fb96f");
    assertThat(
            DerivedNames.binding(
                new Ref("rbac.authorization.k8s.io", "ClusterRole", "", "team:Read")))
        .isEqualTo("team.read-clusterrole");
  }

  @Property(seed = "1", tries = 500)
  void anyNameGivesValidOnesThatTellGroupsApart(
      @ForAll @StringLength(min = 1, max = 300) String name) {
    Ref ref = new Ref("a.example", "Role", "team", name);
    Ref twin = new Ref("b.example", "Role", "team", name);

    assertThat(
            List.of(
                DerivedNames.binding(ref),
                DerivedNames.uniqueBinding(twin),
                DerivedNames.work(binding(ref, DerivedNames.binding(ref))),
                DerivedNames.work(binding(twin, DerivedNames.uniqueBinding(twin)))))
        .doesNotHaveDuplicates()
        .allSatisfy(derived -> assertThat(derived).matches(VALID).hasSizeLessThanOrEqualTo(253));
  }

  private static Binding binding(Ref ref, String name) {
    ObjectNode object = FleetResources.BINDINGS.blank(new Key(ref.namespace(), name));
    object
        .putObject("spec")
        .putObject("resource")
        .put("apiVersion", ref.group() + "/v1")
        .put("kind", ref.kind())
        .put("namespace", ref.namespace())
        .put("name", ref.name());
    return Binding.of(new KubeObject(object));
  }
}
