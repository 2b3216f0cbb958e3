// Logs projectiles for `ballref check --axes unity`, all into shots.csv under
// Application.persistentDataPath, each with an id. Put it on the projectile: each time that it is
// enabled is a new shot. This file has not been run in Unity.
using System;
using System.Collections.Generic;
using System.IO;
using UnityEngine;

[RequireComponent(typeof(Rigidbody))]
[DefaultExecutionOrder(-32000)] // before any script changes the velocity
public sealed class BallrefLogger : MonoBehaviour
{
    private static readonly List<BallrefLogger> Unlogged = new List<BallrefLogger>();
    private static StreamWriter log;
    private static int shotCount;

    private Rigidbody body;
    private int id;
    private int tick;
    private bool wasAtRest;

#if UNITY_6000_0_OR_NEWER
    private Vector3 Velocity => body.linearVelocity;
#else
    private Vector3 Velocity => body.velocity;
#endif

    private void OnEnable()
    {
        body = GetComponent<Rigidbody>();
        id = ++shotCount;
        tick = 0;
        wasAtRest = false;
        Unlogged.Add(this);
    }

    private void OnDisable() => Unlogged.Remove(this);

    // The log must hold free flight alone.
    private void OnCollisionEnter(Collision collision) => enabled = false;

    private void FixedUpdate()
    {
        if (tick > 0)
        {
            LogRow(body.position, Velocity);
        }
        else if (!wasAtRest && Velocity != Vector3.zero)
        {
            LogMuzzle();
        }
    }

    // The body learns of a moved transform, and of an impulse, only in the next step.
    private void LogMuzzle()
    {
        Vector3 velocity = Velocity;
#if UNITY_2022_2_OR_NEWER
        if (velocity == Vector3.zero)
        {
            velocity = body.GetAccumulatedForce() * (Time.fixedDeltaTime / body.mass);
        }
#endif
        wasAtRest = velocity == Vector3.zero; // not fired yet
        if (!wasAtRest)
        {
            Unlogged.Remove(this);
            LogRow(transform.position, velocity);
        }
    }

    private void LogRow(Vector3 r, Vector3 v)
    {
        double t = tick++ * (double)Time.fixedDeltaTime;
        log.WriteLine(FormattableString.Invariant(
            $"{id},{t:G9},{r.x:G9},{r.y:G9},{r.z:G9},{v.x:G9},{v.y:G9},{v.z:G9}"));
    }

    [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.BeforeSceneLoad)]
    private static void Open()
    {
        log = new StreamWriter(Path.Combine(Application.persistentDataPath, "shots.csv"));
        log.WriteLine("id,t,x,y,z,vx,vy,vz");
        DontDestroyOnLoad(new GameObject("Ballref log", typeof(MuzzleCatcher)));
    }

    // A projectile that is fired in a FixedUpdate is stepped before its own first one.
    [DefaultExecutionOrder(32000)]
    private sealed class MuzzleCatcher : MonoBehaviour
    {
        private void FixedUpdate()
        {
            foreach (BallrefLogger logger in Unlogged.ToArray())
            {
                logger.LogMuzzle();
            }
        }

        private void OnDestroy() => log.Dispose();
    }
}
