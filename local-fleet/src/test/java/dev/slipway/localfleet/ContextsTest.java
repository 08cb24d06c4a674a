package dev.slipway.localfleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.slipway.fleet.join.Names;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContextsTest {
  @ParameterizedTest
  @CsvSource({
    "kind-dev, kind-dev",
    "kubernetes-admin@prod, prod",
    "arn:aws:eks:eu-west-1:123456789012:cluster/Shop, shop",
    "gke_project_europe-west1_shop, gke-project-europe-west1-shop"
  })
  void namesAClusterAfterItsContext(String context, String name) {
    assertThat(Contexts.clusterName(context)).isEqualTo(name);
  }

  @Property(seed = "1")
  void aNameIsValidOrEmpty(@ForAll String context) {
    String name = Contexts.clusterName(context);

    if (!name.isEmpty()) {
      assertThatCode(() -> Names.check(name)).doesNotThrowAnyException();
    }
  }
}
