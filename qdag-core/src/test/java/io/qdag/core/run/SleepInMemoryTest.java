package io.qdag.core.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.qdag.api.RunRequest;
import io.qdag.api.definition.Field;
import io.qdag.api.node.Inputs;
import io.qdag.api.node.Node;
import io.qdag.api.node.NodeSpec;
import io.qdag.api.node.NodeType;
import io.qdag.api.node.Step;
import io.qdag.api.value.Json;
import io.qdag.core.Engine;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SleepInMemoryTest {
    private final BlockingQueue<Inputs> submitted = new LinkedBlockingQueue<>();
    private final BlockingQueue<String> abandoned = new LinkedBlockingQueue<>();
    private final CountDownLatch accepted = new CountDownLatch(1);
    private final Engine engine = Engine.builder()
            .nodeType(new JobType())
            .graph("{name: G, nodes: {slow: {type: JOB}}, target: slow}")
            .build();

    private final class JobType implements NodeType, Node {
        @Override
        public String name() {
            return "JOB";
        }

        @Override
        public String description() {
            return "What a job calls back with.";
        }

        @Override
        public List<Field> fields() {
            return List.of();
        }

        @Override
        public Node compile(NodeSpec spec) {
            return this;
        }

        @Override
        public boolean maySuspend() {
            return true;
        }

        @Override
        public Step run(Inputs inputs) throws InterruptedException {
            inputs.commit();
            submitted.add(inputs);
            accepted.await();
            return new Step.Suspend(Json.text("handle"), null);
        }

        @Override
        public Step resume(Inputs inputs, JsonNode handle, Optional<JsonNode> payload) {
            return new Step.Complete(payload.orElse(Json.text("looked again")));
        }

        @Override
        public void abandon(Inputs inputs, Optional<JsonNode> handle) {
            abandoned.add(inputs.jobId() + " " + handle);
        }
    }

    @AfterEach
    void close() {
        engine.close();
    }

    @Test
    void theFirstCallbackIsThePayloadEvenBeforeTheNodeSuspends() throws Exception {
        engine.callbacks().listenAt("http://127.0.0.1:1/");
        var result = engine.submit(RunRequest.of("G"));
        String token = submitted.take().callbackUrl().replace("http://127.0.0.1:1/v1/callbacks/", "");

        assertThat(engine.callbacks().deliver("A" + token, Json.number(1))).isFalse();
        assertThat(engine.callbacks().deliver(token, Json.number(2))).isTrue();
        assertThat(engine.callbacks().deliver(token, Json.number(3))).isTrue();
        accepted.countDown();

        assertThat(result.get().value()).isEqualTo(Json.number(2));
    }

    @Test
    void aHintWakesTheNodeThatWaitsOnItsJob() throws Exception {
        accepted.countDown();
        var result = engine.submit(RunRequest.of("G"));

        engine.callbacks().hint("someone_elses_job");
        engine.callbacks().hint(submitted.take().jobId());

        assertThat(result.get().value()).isEqualTo(Json.text("looked again"));
    }

    @Test
    void aJobIsAbandonedWhenItsRunIsCancelledInTheMiddleOfSubmitting() throws Exception {
        var result = engine.submit(RunRequest.of("G"));
        String job = submitted.take().jobId();

        result.cancel(true);

        assertThat(abandoned.take()).isEqualTo(job + " Optional.empty");
    }

    @Test
    void jobIdsDifferByRunPathAndAttemptAndByNothingElse() {
        var jobs = new Jobs(null, null);

        assertThat(jobs.idOf("a", 1))
                .matches("[a-z0-9_]{1,80}")
                .isEqualTo(new Jobs(jobs.runId(), null).idOf("a", 1))
                .isNotIn(jobs.idOf("a", 2), jobs.idOf("b", 1), new Jobs(null, null).idOf("a", 1));
    }
}
