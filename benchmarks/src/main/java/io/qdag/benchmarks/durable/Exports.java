package io.qdag.benchmarks.durable;

/** What both sides implement: a run submits a job, sleeps, and adds the job's answer to its own input. */
interface Exports extends AutoCloseable {
    /** Starts a run, plays the job's service, and gives the result once the run's end is stored. */
    long run(long base, long answer) throws Exception;

    @Override
    void close();
}
