// Profiles each Node process and worker that requires this, into this file's directory. node --cpu-prof would
// reach neither the programs that npm starts nor a program that Ctrl-C ends.
'use strict';
const fs = require('fs');
const { Session } = require('inspector');
const { Worker, isMainThread, threadId, workerData } = require('worker_threads');

const FINISH = 'ptui.finish';
const WATCHER = 'ptui.watcher';

/**
 * Takes the profiler's own starting and stopping off the ends of a CPU profile.
 * @param {import('inspector').Profiler.Profile} profile
 */
function trim(profile) {
    const { nodes, samples, timeDeltas } = profile;
    const own = new Set();
    for (const node of nodes) {
        if (!own.has(node.id) && !node.callFrame.url.endsWith(__filename)) continue;
        own.add(node.id);
        for (const child of node.children || []) own.add(child);
    }
    while (own.has(samples[0])) {
        samples.shift();
        profile.startTime += timeDeltas.shift();
    }
    while (own.has(samples[samples.length - 1])) {
        profile.endTime = timeDeltas.reduce((sum, delta) => sum + delta, profile.startTime);
        samples.pop();
        timeDeltas.pop();
    }
}

/** @returns {() => void} writes the profile, once */
function startProfiler() {
    const ofHeap = process.env.PTUI_RECORD === 'heap';
    const session = new Session();
    session.connect();
    if (ofHeap) {
        session.post('HeapProfiler.startSampling', { samplingInterval: 32768 });
    } else {
        session.post('Profiler.enable');
        session.post('Profiler.start');
    }
    let isOver = false;
    return () => {
        if (isOver) return;
        isOver = true;
        session.post(ofHeap ? 'HeapProfiler.stopSampling' : 'Profiler.stop', (error, result) => {
            if (error) return;
            if (!ofHeap) trim(result.profile);
            fs.writeFileSync(`${__dirname}/${process.pid}-${threadId}.json`, JSON.stringify(result.profile));
        });
    };
}

/**
 * A listener keeps Ctrl-C from ending the process before it has written. It steps aside for the program's own.
 * @param {() => void} finish
 */
function outlastInterrupt(finish) {
    const kill = process.kill;
    const interrupt = () => {
        process.off('SIGINT', interrupt);
        process.kill(process.pid, 'SIGINT');
    };
    process.kill = (pid, signal = 'SIGTERM') => {
        if (pid === process.pid && /^SIG(INT|TERM|HUP|KILL)$/.test(signal) && !process.listenerCount(signal)) finish();
        return kill.call(process, pid, signal);
    };
    process.on('SIGINT', interrupt);
    process.on('newListener', (event) => event === 'SIGINT' && process.off('SIGINT', interrupt));
    process[Symbol.for(FINISH)] = () => {
        if (!process.listeners('SIGINT').includes(interrupt)) return false;
        finish();
        process.off('SIGINT', interrupt);
        return true;
    };
}

/** No listener runs while the program computes, but the inspector can break in. */
function watchForInterrupt() {
    const timer = setInterval(() => {
        if (!fs.existsSync(`${__dirname}/interrupted`)) return;
        clearInterval(timer);
        const alive = setInterval(() => {}, 1000);
        const session = new Session();
        session.connectToMainThread();
        session.post('Runtime.evaluate', { expression: `process[Symbol.for('${FINISH}')]()` }, (error, reply) => {
            session.disconnect();
            clearInterval(alive);
            if (!error && reply.result.value) process.kill(process.pid, 'SIGINT');
        });
    }, 100);
}

if (workerData === WATCHER) {
    watchForInterrupt();
} else if (fs.existsSync(__dirname)) {
    if (isMainThread) new Worker(__filename, { workerData: WATCHER, env: {}, execArgv: [] }).on('error', () => {}).unref();
    const finish = startProfiler();
    process.on('exit', finish);
    if (isMainThread) outlastInterrupt(finish);
}
