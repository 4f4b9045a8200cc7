//! Takes connections, and bounds the memory and the time that a client can hold.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;

use super::routes::{IDLE_TIME, Routes};

/// A browser opens six, however many tabs it has.
const MAX_CONNECTIONS: usize = 64;
/// Counted from when a connection opens or was last answered, so it also ends an unused one.
const HEADER_TIME: Duration = Duration::from_secs(2);
/// Lets a shortage, such as of file handles, pass without spinning on it.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);

pub async fn accept(listener: TcpListener, routes: Routes) {
    let routes = Arc::new(routes);
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
            continue;
        };
        let routes = routes.clone();
        tokio::spawn(async move {
            // However a connection ends, there is nobody to tell.
            serve(stream, &routes).await.ok();
            drop(place);
        });
    }
}

async fn serve(stream: TcpStream, routes: &Routes) -> anyhow::Result<()> {
    stream.set_nodelay(true)?;
    let mut stream = TimeoutStream::new(stream);
    stream.set_write_timeout(Some(IDLE_TIME));
    let service = service_fn(|it| async { Ok::<_, Infallible>(routes.reply(it).await) });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIME)
        .title_case_headers(true)
        .serve_connection(TokioIo::new(Box::pin(stream)), service);
    Ok(connection.await?)
}
