package dev.slipway.doctor;

import dev.slipway.doctor.graph.Diagnosis;
import dev.slipway.testing.FaultCase;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Every fault in {@code cases/faults}, as it was recorded on a real lab cluster. */
class RecordedFaultsTest {
  @TestFactory
  Stream<DynamicTest> eachCauseIsNamedOnce() {
    return FaultCase.families().stream()
        .flatMap(
            family -> {
              Diagnosis diagnosis = Doctor.general().diagnose(Recordings.of(family));
              return FaultCase.of(family).stream()
                  .map(
                      fault ->
                          DynamicTest.dynamicTest(
                              fault.toString(),
                              () ->
                                  fault.assertNamedBy(diagnosis.in(fault.namespace()).findings())));
            });
  }
}
