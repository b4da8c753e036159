//! Expands batches on several threads, and gives them back in order.

use std::{
    collections::VecDeque,
    ops::Range,
    sync::mpsc::{self, Receiver, Sender},
    thread::{self, JoinHandle},
};

use super::batch::Batch;
use crate::engine::Space;

/// The most batches that exist at once.
const BATCHES: usize = 16;
/// The most threads beside the caller's. It stores every state itself, so more would only wait.
const MOST_WORKERS: usize = 7;
/// The batches that a layer needs for threads to be worth starting.
const WORTHWHILE: usize = 4;

/// Where a batch is.
enum Ticket {
    Expanded(Box<Batch>),
    With { worker: usize },
}

pub(super) struct Crew {
    workers: Vec<Worker>,
    /// The workers that are still to be started.
    unstarted: usize,
    /// The batches that are under way, in order.
    queue: VecDeque<Ticket>,
    #[expect(clippy::vec_box, reason = "batches are passed around far more often than made")]
    spare: Vec<Box<Batch>>,
    batch_bytes: usize,
}

impl Crew {
    /// A crew whose batches take at most some bytes, or else have one parent each.
    pub(super) fn new(threads: usize, bytes: usize) -> Self {
        Self {
            workers: Vec::new(),
            unstarted: threads.saturating_sub(1).min(MOST_WORKERS),
            queue: VecDeque::new(),
            spare: Vec::new(),
            batch_bytes: bytes / BATCHES,
        }
    }

    /// The next expanded batch of a layer. What is left of the layer is in no batch yet.
    pub(super) fn next(&mut self, space: &Space, layer: &mut Range<usize>) -> Option<Box<Batch>> {
        loop {
            self.delegate(space, layer);
            let worker = match self.queue.pop_front() {
                None => return self.expand_here(space, layer),
                Some(Ticket::Expanded(batch)) => return Some(batch),
                Some(Ticket::With { worker }) => worker,
            };
            if let Some(batch) = self.workers[worker].try_collect() {
                return Some(batch);
            }
            // Rather than wait, work ahead.
            let has_room = self.queue.len() + 1 < BATCHES;
            let Some(batch) = has_room.then(|| self.expand_here(space, layer)).flatten() else {
                return Some(self.workers[worker].collect());
            };
            self.queue.push_front(Ticket::With { worker });
            self.queue.push_back(Ticket::Expanded(batch));
        }
    }

    /// Takes back a batch, to use its memory again.
    pub(super) fn recycle(&mut self, batch: Box<Batch>) {
        self.spare.push(batch);
    }

    /// Keeps the workers busy. A layer of one batch is not worth the wait for them.
    fn delegate(&mut self, space: &Space, layer: &mut Range<usize>) {
        if self.workers.is_empty() && self.unstarted == 0 {
            return;
        }
        let size = Batch::size(space.moves(), self.batch_bytes);
        if layer.len() >= WORTHWHILE * size {
            // A thread that cannot be started only costs time.
            self.workers.extend((0..self.unstarted).filter_map(|_| Worker::start().ok()));
            self.unstarted = 0;
        }
        if self.queue.is_empty() && layer.len() <= size {
            return;
        }
        for worker in 0..self.workers.len() {
            let share = (BATCHES / 2).div_ceil(self.workers.len());
            while self.workers[worker].load < share
                && self.queue.len() < BATCHES
                && let Some(batch) = self.cut(space, layer)
            {
                self.workers[worker].give(batch);
                self.queue.push_back(Ticket::With { worker });
            }
        }
    }

    fn expand_here(&mut self, space: &Space, layer: &mut Range<usize>) -> Option<Box<Batch>> {
        let mut batch = self.cut(space, layer)?;
        batch.expand();
        Some(batch)
    }

    /// Takes a batch off the front of a layer.
    fn cut(&mut self, space: &Space, layer: &mut Range<usize>) -> Option<Box<Batch>> {
        let size = match layer.len() {
            0 => return None,
            1 => 1,
            left => left.min(Batch::size(space.moves(), self.batch_bytes)),
        };
        let mut batch = self.spare.pop().unwrap_or_else(|| Box::new(Batch::new(space)));
        batch.load(space, layer.start..layer.start + size);
        layer.start += size;
        Some(batch)
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        for Worker { jobs, results, thread, .. } in self.workers.drain(..) {
            drop((jobs, results));
            // A worker's panic has been reported, and mattered only if its batch was collected.
            let _ = thread.join();
        }
    }
}

/// A thread that expands batches in the order in which it gets them.
struct Worker {
    jobs: Sender<Box<Batch>>,
    results: Receiver<Box<Batch>>,
    thread: JoinHandle<()>,
    /// The batches that it has been given and that have not been collected.
    load: usize,
}

impl Worker {
    fn start() -> std::io::Result<Self> {
        let ((jobs, inbox), (outbox, results)) = (mpsc::channel::<Box<Batch>>(), mpsc::channel());
        let thread = thread::Builder::new().spawn(move || {
            for mut batch in inbox {
                batch.expand();
                if outbox.send(batch).is_err() {
                    break;
                }
            }
        })?;
        Ok(Self { jobs, results, thread, load: 0 })
    }

    fn give(&mut self, batch: Box<Batch>) {
        self.jobs.send(batch).expect("a worker lives as long as its crew");
        self.load += 1;
    }

    fn try_collect(&mut self) -> Option<Box<Batch>> {
        self.results.try_recv().ok().inspect(|_| self.load -= 1)
    }

    fn collect(&mut self) -> Box<Batch> {
        self.load -= 1;
        self.results.recv().expect("a worker lives as long as its crew")
    }
}
