package dev.slipway.aws.addons;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.aws.spec.Addons;
import dev.slipway.aws.spec.Iam;
import dev.slipway.aws.spec.SampleCluster;
import dev.slipway.components.stack.ChartSource;
import dev.slipway.components.stack.Component;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class IdentityWebhookTest {
  @Test
  void followsCertManagerAndKnowsTheFilesRoles() {
    SampleCluster sample = new SampleCluster();
    sample.addons = EnumSet.of(Addons.Kind.CERT_MANAGER, Addons.Kind.POD_IDENTITY_WEBHOOK);
    sample.iam =
        new Iam(
            false,
            "",
            Map.of(),
            Map.of(),
            false,
            List.of(new Iam.ServiceAccount("shop", "cart", List.of(), "")));

    Component webhook =
        AddonStacks.of(sample.build(), "123456789012").rest().components().getLast();

    assertThat(webhook.needs()).containsExactly("cert-manager");
    assertThat(((ChartSource.Objects) webhook.units().getFirst().source()).objects().toString())
        .contains(
            "shop/cart",
            "arn:aws:iam::123456789012:role/cart.shop.sa.demo.example.com",
            "\"replicas\":1",
            "--aws-default-region=us-east-1");
    assertThat(AddonStacks.check(sample.build())).isEmpty();
  }
}
