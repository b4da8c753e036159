//! A file whose next pages are written with zeros before they are needed.
//!
//! redb grows its file by a hole. To sync the first write into a hole, the file system must also
//! commit where it has put the page, which doubles the time of a small commit.

use std::{
    ops::{Bound, Range},
    sync::{Mutex, MutexGuard},
};

use redb::{BackendError, StorageBackend};

/// How far ahead of a write the zeros go.
const AHEAD: u64 = if cfg!(test) { 40 } else { 256 << 10 };

#[derive(Debug)]
pub(crate) struct Primed<B> {
    file: B,
    /// The end of the file, as far as this writer has added it and has written nothing to it.
    hole: Mutex<Range<u64>>,
}

impl<B> Primed<B> {
    pub(crate) fn new(file: B) -> Self {
        Self { file, hole: Mutex::new(u64::MAX..u64::MAX) }
    }

    fn hole(&self) -> MutexGuard<'_, Range<u64>> {
        self.hole.lock().expect("no holder panics")
    }
}

macro_rules! forward_locks {
    ($($method:ident -> $answer:ty),*) => {$(
        fn $method(&self, start: Bound<u64>, end: Bound<u64>) -> Result<$answer, BackendError> {
            self.file.$method(start, end)
        }
    )*};
}

impl<B: StorageBackend> StorageBackend for Primed<B> {
    fn set_len(&self, length: u64) -> Result<(), BackendError> {
        let (mut hole, old) = (self.hole(), self.file.len()?);
        self.file.set_len(length)?;
        *hole = hole.start.min(old).min(length)..length;
        Ok(())
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<(), BackendError> {
        let (mut hole, end) = (self.hole(), offset + data.len() as u64);
        if end > hole.start {
            // A long write gains too little to be worth it.
            let is_short = data.len() as u64 <= AHEAD / 8;
            let zeros = if is_short { hole.end.saturating_sub(end).min(AHEAD) } else { 0 };
            hole.start = end + zeros;
            if zeros > 0 {
                self.file.write(end, &vec![0; zeros as usize])?;
            }
        }
        self.file.write(offset, data)
    }

    fn len(&self) -> Result<u64, BackendError> {
        self.file.len()
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<(), BackendError> {
        self.file.read(offset, out)
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        self.file.sync_data()
    }

    fn close(&self) -> Result<(), BackendError> {
        self.file.close()
    }

    forward_locks!(
        try_lock_range -> bool,
        try_lock_shared_range -> bool,
        query_lock_range -> bool,
        lock_range -> (),
        lock_shared_range -> (),
        unlock_range -> ()
    );
}

#[cfg(test)]
mod tests {
    use redb::backends::InMemoryBackend;

    use super::*;

    #[test]
    fn it_holds_the_same_bytes_as_a_plain_file() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let (file, mut plain) = (InMemoryBackend::new(), vec![7; rng.usize(10..100)]);
            file.set_len(plain.len() as u64).unwrap();
            file.write(0, &plain).unwrap();
            let primed = Primed::new(file);
            for _ in 0..60 {
                if rng.u8(..6) == 0 {
                    plain.resize(rng.usize(10..300), 0);
                    primed.set_len(plain.len() as u64).unwrap();
                } else {
                    let data = vec![rng.u8(1..); rng.usize(1..10)];
                    let at = rng.usize(..=plain.len() - data.len());
                    plain[at..][..data.len()].copy_from_slice(&data);
                    primed.write(at as u64, &data).unwrap();
                }
                let mut held = vec![0; primed.len().unwrap() as usize];
                primed.read(0, &mut held).unwrap();
                assert_eq!(held, plain);
            }
        }
    }
}
