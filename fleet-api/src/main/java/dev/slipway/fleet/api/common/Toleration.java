package dev.slipway.fleet.api.common;

import dev.slipway.fleet.api.schema.Check;
import dev.slipway.fleet.api.schema.Doc;
import dev.slipway.fleet.api.schema.Holds;
import dev.slipway.fleet.api.schema.OneOf;
import dev.slipway.fleet.api.schema.Syntax;
import org.jspecify.annotations.Nullable;

/** Lets a workload onto clusters with matching taints. */
@Check(
    rule = "self.?operator.orValue('') != 'Exists' || self.?value.orValue('') == ''",
    message = "operator Exists matches every value: remove value, or use Equal")
@Check(
    rule = "self.?key.orValue('') != '' || self.?value.orValue('') == ''",
    message = "a value needs a key: name the taint's key")
@Check(
    rule = "!has(self.tolerationSeconds) || self.?effect.orValue('') == 'NoExecute'",
    message = "tolerationSeconds applies only to effect NoExecute: set that, or remove it")
public record Toleration(
    @Doc("The taint's key. Without it, any key.") @Holds(Syntax.LABEL_KEY) String key,
    @Doc("Equal, the default, compares values; Exists takes any.") @OneOf({"", "Equal", "Exists"})
        String operator,
    @Doc("The taint's value.") @Holds(Syntax.LABEL_VALUE) String value,
    @Doc("The taint's effect. Without it, any effect.")
        @OneOf({"", "NoSchedule", "PreferNoSchedule", "NoExecute"})
        String effect,
    @Doc("How long a NoExecute taint is borne. Without it, for ever.")
        @Nullable Long tolerationSeconds) {
  public boolean tolerates(Taint taint) {
    return (effect.isEmpty() || effect.equals(taint.effect()))
        && (key.isEmpty() || key.equals(taint.key()))
        && (operator.equals("Exists") || value.equals(taint.value()));
  }
}
